#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clcheck {

/// A line that holds code, and how often it ran.
struct LineCoverage {
    std::string file;
    unsigned line = 0;
    std::uint64_t count = 0;
    std::vector<std::uint64_t> branches;  ///< Two for each condition on the line: how often it held, and how often not.
};

inline auto fileAndLineOf(const LineCoverage& line) {
    return std::tie(line.file, line.line);
}

/// Keeps the order of files and lines. Where lines are not counted, 1 only says that a line ran, and stays 1.
void addCoverage(std::vector<LineCoverage>& all, const std::vector<LineCoverage>& more, bool areCounted);

}  // namespace clcheck
