#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/results/result.hpp"

namespace clcheck {

/// One output that two devices computed differently from the same variant and inputs.
struct DeviceDifference {
    std::size_t firstRun = 0;
    std::size_t secondRun = 0;
    std::string output;
    std::string message;
};

/// Each device is compared with the first one that ran the variant.
std::vector<DeviceDifference> findDeviceDifferences(std::span<const RunResult> runs);

}  // namespace clcheck
