#pragma once

#include "intercept/session/activity.hpp"

namespace clcheck {

std::string progressText(const Activity::Current& current);

/// Looks at what the layer is doing while the program runs, and tells of it on a terminal.
class ActivityWatch {
public:
    explicit ActivityWatch(const Session& session) : activity_(session) {}
    ~ActivityWatch() { activity_.eraseLine(); }
    ActivityWatch(const ActivityWatch&) = delete;
    ActivityWatch& operator=(const ActivityWatch&) = delete;

    /// Gives the time since the last look if it went into our builds, which no time limit of the user's counts.
    std::chrono::steady_clock::duration look();

private:
    Activity activity_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point lastLook_ = start_;
};

}  // namespace clcheck
