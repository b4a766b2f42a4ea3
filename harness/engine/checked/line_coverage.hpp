#pragma once

#include <mutex>
#include <span>

#include "core/protocol/observations.hpp"
#include "core/results/coverage.hpp"
#include "driver/devices/opencl.hpp"
#include "runtime/layout.h"

namespace clcheck {

/// The lines of one kernel that its launches have reached so far.
class ReachedLines {
public:
    void addFlags(std::span<const cl_ulong> flags);
    void add(const std::vector<unsigned>& marks);
    /// All lines, each with the count 0 or 1, at the first call and when a new one has been reached. Else nothing.
    std::vector<LineCoverage> news(const CoverageMap& map);
    /// Those of `marks` that no launch has reached.
    std::vector<unsigned> unreached(std::vector<unsigned> marks) const;

private:
    [[nodiscard]] bool isReached(unsigned mark) const { return (reached_.at(mark / 64) >> (mark % 64) & 1U) != 0; }

    mutable std::mutex mutex_;
    std::array<cl_ulong, CLC_MOST_MARKS / 64> reached_{};
    bool hasNews_ = true;
};

cl::Buffer zeroedLineCounts(const CoverageMap& map, const cl::CommandQueue& queue);
std::vector<LineCoverage> readLineCounts(const CoverageMap& map, const cl::CommandQueue& queue,
                                         const cl::Buffer& counts);

}  // namespace clcheck
