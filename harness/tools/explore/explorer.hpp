#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/explore/search_space.hpp"
#include "tools/run/scheduler.hpp"

namespace clcheck {

struct ExploreSettings {
    RunSettings run;
    DeviceChoice device;
    std::vector<std::string> reproduceOptions;
    std::size_t workers = 1;
    std::uint64_t seed = 1;
    std::size_t trials = 100;
    double budgetSeconds = 30;  ///< For the search, and as much again for shrinking.
    std::function<void(const std::string&)> onProgress;
};

struct TrialRun {
    Overrides input;
    RunResult result;
};

struct Exploration {
    RunResult original;               ///< With the lines that any input has run.
    std::optional<TrialRun> failure;  ///< Shrunk.
    Overrides firstFailure;
    /// A failure with a group size other than the one that the case fixes, which the author may never use.
    std::optional<TrialRun> withOtherGroups;
    std::size_t tried = 0;
    std::size_t refused = 0;  ///< Inputs that did not fit the case's data, or that the driver would not launch.
    bool ranOutOfTime = false;
};

/// Looks for an input that gives a finding which the variant neither expects nor allows, and shrinks it.
/// Throws Error when the variant cannot run as it stands.
Exploration explore(const SearchSpace& space, const ExploreSettings& settings);

}  // namespace clcheck
