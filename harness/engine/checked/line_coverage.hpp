#pragma once

#include <mutex>
#include <span>

#include "core/protocol/observations.hpp"
#include "core/results/coverage.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// The lines of one kernel that its launches have reached so far.
class ReachedLines {
public:
    /// All lines, each with the count 0 or 1, after the first launch and when the flags show a new one. Else nothing.
    std::vector<LineCoverage> news(const CoverageMap& map, std::span<const cl_ulong> flags);

private:
    std::mutex mutex_;
    std::vector<cl_ulong> seen_;
};

cl::Buffer zeroedLineCounts(const CoverageMap& map, const cl::CommandQueue& queue);
std::vector<LineCoverage> readLineCounts(const CoverageMap& map, const cl::CommandQueue& queue,
                                         const cl::Buffer& counts);

}  // namespace clcheck
