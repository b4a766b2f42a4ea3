#pragma once

#include <atomic>

#include "device/launch.hpp"

namespace clcheck::layer {

/// Waiting for a launch keeps its findings from being lost in a crash, and costs far more than a tiny launch does. So
/// once a kernel has run often, briefly and without a finding, its launches are only collected later.
class Batching {
public:
    /// Whether this launch joins a batch. Each batch ends in a launch that is waited for.
    bool admits(const Range& range) {
        const bool isTrusted = briefCleanLaunches_ >= launchesToSee && range.workItems() <= mostWorkItems;
        return isTrusted && ++batched_ <= longestBatch;
    }

    /// `seconds` is 0 for a launch that was not waited for. The wait for another may include the batch before it.
    void count(bool hasFindings, double seconds) {
        const unsigned earlier = seconds == 0 ? 0 : batched_.exchange(0);
        if (hasFindings || seconds > longestSeconds + earlier * secondsInBatch) {
            briefCleanLaunches_ = 0;
        } else if (briefCleanLaunches_ < launchesToSee) {
            ++briefCleanLaunches_;
        }
    }

private:
    static constexpr unsigned launchesToSee = 32;
    static constexpr unsigned longestBatch = 256;
    static constexpr std::size_t mostWorkItems = 16384;
    static constexpr double longestSeconds = 1e-3;
    static constexpr double secondsInBatch = 1e-4;

    std::atomic<unsigned> briefCleanLaunches_ = 0;
    std::atomic<unsigned> batched_ = 0;
};

}  // namespace clcheck::layer
