#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clcheck {

/// A line that holds code, and how often it ran.
struct LineCoverage {
    std::string file;
    unsigned line = 0;
    std::uint64_t count = 0;
    std::vector<std::uint64_t> branches;  ///< Two for each condition on the line: how often it held, and how often not.
};

}  // namespace clcheck
