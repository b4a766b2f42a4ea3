#include "driver/builds/build_timer.hpp"

namespace clcheck {
namespace {

void (*buildWatcher)(bool) = [](bool /*isStart*/) {};

}  // namespace

void watchBuilds(void (*watcher)(bool isStart)) {
    buildWatcher = watcher;
}

BuildTimer::BuildTimer(std::atomic<double>& totalSeconds) : totalSeconds_(totalSeconds) {
    buildWatcher(true);
}

BuildTimer::~BuildTimer() {
    buildWatcher(false);
    totalSeconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace clcheck
