#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>

namespace clcheck::layer {

/// So long a pause is the program's way of letting the device finish.
inline constexpr std::chrono::milliseconds deliberatePause(100);

/// What one of the program's threads is doing with OpenCL. Other threads may read it.
class ThreadActivity {
public:
    ThreadActivity();
    static const std::shared_ptr<ThreadActivity>& ofThisThread();

    /// Work is a call other than a query, a flush or a wait.
    void beginWork() {
        ++workInProgress_;
        ++workCount_;
    }
    void endWork() { --workInProgress_; }
    void endCall() { lastCall_ = std::chrono::steady_clock::now(); }

    [[nodiscard]] bool isWorking() const { return workInProgress_ != 0; }
    [[nodiscard]] std::uint64_t workCount() const { return workCount_; }
    /// Only for the thread itself.
    [[nodiscard]] std::chrono::nanoseconds sinceLastCall() const {
        return std::chrono::steady_clock::now() - lastCall_;
    }
    /// Empty when the thread sleeps or has ended, as opposed to waiting for a processor.
    [[nodiscard]] std::optional<std::chrono::nanoseconds> processorTimeIfRunning() const;
    /// While the thread sleeps for a set time, and not until it is woken, a number that differs for each such pause.
    [[nodiscard]] std::optional<std::uint64_t> numberOfPause() const;

private:
    pid_t id_;
    clockid_t clock_{};
    std::atomic<int> workInProgress_ = 0;
    std::atomic<std::uint64_t> workCount_ = 0;
    std::chrono::steady_clock::time_point lastCall_ = std::chrono::steady_clock::now();
};

}  // namespace clcheck::layer
