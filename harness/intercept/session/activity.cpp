#include "intercept/session/activity.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "core/support/console.hpp"

namespace clcheck {
namespace {

using ActivityClock = std::chrono::steady_clock;

struct ActivityRecord {
    std::atomic<pid_t> process;  ///< 0 outside a launch.
    std::atomic<bool> isBuilding;
    std::atomic<bool> hasLine;
    std::atomic<ActivityClock::rep> since;
    std::array<std::atomic<char>, 64>
        kernel;  ///< Its last byte stays 0. Threads that launch at once can mix their names.
};

}  // namespace

Activity::Activity(const Session& session) : file_(session.folder / "activity", sizeof(ActivityRecord)) {}

void Activity::enterLaunch(std::string_view kernel) const {
    ActivityRecord& record = *file_.as<ActivityRecord>();
    kernel = kernel.substr(0, record.kernel.size() - 1);
    for (std::size_t index = 0; index <= kernel.size(); ++index) {
        record.kernel.at(index).store(index < kernel.size() ? kernel[index] : '\0', std::memory_order_relaxed);
    }
    setBuilding(false);
}

void Activity::setBuilding(bool isBuilding) const {
    ActivityRecord& record = *file_.as<ActivityRecord>();
    record.since = ActivityClock::now().time_since_epoch().count();
    record.isBuilding = isBuilding;
    record.process = getpid();
}

void Activity::leaveLaunch() const {
    ActivityRecord& record = *file_.as<ActivityRecord>();
    // Another thread's build goes on.
    if (!record.isBuilding) {
        record.process = 0;
    }
    eraseLine();
}

std::optional<Activity::Current> Activity::current() const {
    const ActivityRecord& record = *file_.as<ActivityRecord>();
    const pid_t process = record.process;
    if (process == 0 || kill(process, 0) != 0) {
        return std::nullopt;
    }
    const std::string letters(record.kernel.begin(), record.kernel.end());
    return Current{letters.substr(0, letters.find('\0')), record.isBuilding,
                   ActivityClock::now().time_since_epoch() - ActivityClock::duration(record.since)};
}

void Activity::showLine(const std::string& text) const {
    // Saves the cursor and turns wrapping off, and then undoes both.
    printTo(stderr, "\0337\033[?7l{}\033[K\033[?7h\0338", text);
    file_.as<ActivityRecord>()->hasLine = true;
}

void Activity::eraseLine() const {
    std::atomic<bool>& hasLine = file_.as<ActivityRecord>()->hasLine;
    // The program may have put a file of its own in place of the terminal.
    if (hasLine && isatty(STDERR_FILENO) != 0 && hasLine.exchange(false)) {
        printText(stderr, "\033[K");
    }
}

}  // namespace clcheck
