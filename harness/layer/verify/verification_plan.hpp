#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>

#include "device/launch_shape.hpp"

namespace clcheck::layer {

/// Which launches of a kernel are held against the plain kernel: the first clean ones of each form, and ever fewer
/// later.
class VerificationPlan {
public:
    /// Launches of one form use one checked build, and are likely to take the same paths through it.
    struct Form {
        Specialization specialization;
        std::vector<bool> zeroScalars;
        std::uint64_t launches = 0;
        std::atomic<unsigned> comparisons = 0;
    };

    /// Counts the launch. Null when it need not be compared.
    Form* formIfDue(const LaunchShape& shape);
    /// Another build of the kernel is about to take over.
    void startAnew();

    /// The checked kernel has given another result, and the program gets the plain one's from now on.
    std::atomic<bool> isDistrusted = false;
    /// The user has been told, so further comparisons could change nothing.
    std::atomic<bool> isReported = false;

private:
    std::mutex mutex_;
    std::deque<Form> forms_;
};

}  // namespace clcheck::layer
