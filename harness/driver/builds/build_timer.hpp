#pragma once

#include <atomic>
#include <chrono>

namespace clcheck {

/// `watcher` hears of the start and the end of each interval that a BuildTimer measures.
void watchBuilds(void (*watcher)(bool isStart));

/// Adds its own lifetime to a total. It lives while a launch waits for the instrumenter or the driver's compiler.
class BuildTimer {
public:
    explicit BuildTimer(std::atomic<double>& totalSeconds);
    ~BuildTimer();
    BuildTimer(const BuildTimer&) = delete;
    BuildTimer& operator=(const BuildTimer&) = delete;

private:
    std::atomic<double>& totalSeconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace clcheck
