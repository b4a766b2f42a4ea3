#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clcheck {

struct TriedParam {
    std::string name;
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::uint64_t values = 0;
};

/// A way to vary an input, such as "edge values", and how many inputs had it.
struct TriedChange {
    std::string name;
    std::uint64_t inputs = 0;
};

/// What `explore` tried.
struct SearchSummary {
    std::string ending;  ///< "failure", "complete", "trials", "budget", "saturated", "stuck" or "interrupted".
    std::string doubt;   ///< Why a search without a failure is inconclusive, if it is.
    std::uint64_t inputs = 0;
    std::uint64_t refused = 0;  ///< Inputs that did not fit the case's data, or that the driver would not launch.
    std::uint64_t builds = 0;
    double seconds = 0;
    std::vector<TriedParam> params;
    std::vector<TriedChange> fills;
    std::vector<TriedChange> mutations;
    std::uint64_t lines = 0;
    std::uint64_t linesReached = 0;
    std::uint64_t branches = 0;  ///< Two for each condition.
    std::uint64_t branchesReached = 0;
    std::vector<std::string> changes;  ///< How the failing input's contents differ from the case's.
    std::vector<std::string> notes;
};

}  // namespace clcheck
