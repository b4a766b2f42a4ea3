#pragma once

#include <algorithm>
#include <string>

#include "core/process/worker.hpp"
#include "core/protocol/phase.hpp"

namespace clcheck {

Finding timeoutFinding(const Phase& phase);
/// `ending` says how the process ended, and `errors` is what it last wrote to standard error.
Finding crashFinding(const Phase& phase, const std::string& ending, const std::string& errors);

/// A short time limit is meant for kernels, and must not catch a compiler with cold caches.
inline double housekeepingLimit(double timeoutSeconds) {
    return std::max(timeoutSeconds, 300.0);
}

/// The phase that a worker is in, as its parent knows it.
class PhaseWatch {
public:
    explicit PhaseWatch(Phase first) : phase_(std::move(first)) {}

    [[nodiscard]] const Phase& phase() const { return phase_; }
    [[nodiscard]] bool isOverdue() const {
        return phase_.limitSeconds > 0 && secondsSince(start_) > phase_.limitSeconds;
    }
    /// For the payload of a `Phase` message.
    void enter(const std::string& payload);

private:
    Phase phase_;
    Clock::time_point start_ = Clock::now();
};

}  // namespace clcheck
