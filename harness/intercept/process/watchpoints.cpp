#include "intercept/process/watchpoints.hpp"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/rules/host_memory_rules.hpp"

namespace clcheck::layer {
namespace {

std::atomic<bool> areWatchpointsRefused = false;

class Watchpoint {
public:
    Watchpoint() = default;
    ~Watchpoint() {
        if (descriptor_ >= 0 && ioctl(descriptor_, PERF_EVENT_IOC_DISABLE) == 0) {
            close(descriptor_);
        }
    }
    Watchpoint(const Watchpoint&) = delete;
    Watchpoint& operator=(const Watchpoint&) = delete;

    void aimAt(std::size_t address, bool countsReads) {
        perf_event_attr event{};
        event.type = PERF_TYPE_BREAKPOINT;
        event.size = sizeof event;
        event.bp_type = countsReads ? HW_BREAKPOINT_RW : HW_BREAKPOINT_W;
        event.bp_addr = address;
        event.bp_len = HW_BREAKPOINT_LEN_1;
        event.exclude_kernel = event.exclude_hv = 1;
        // The request also fails if the program has closed the descriptor, which is then no longer ours.
        if (descriptor_ < 0 || ioctl(descriptor_, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &event) != 0) {
            descriptor_ = static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
            areWatchpointsRefused = descriptor_ < 0 && errno != ENOSPC;
        }
    }

    void stop() const { ioctl(descriptor_, PERF_EVENT_IOC_DISABLE); }

    /// Since the last call.
    std::uint64_t takeHits() {
        std::uint64_t hits = 0;
        std::uint64_t id = 0;
        const bool isCounting =
            ioctl(descriptor_, PERF_EVENT_IOC_ID, &id) == 0 && read(descriptor_, &hits, sizeof hits) == sizeof hits;
        return isCounting ? hits - std::exchange(hits_, hits) : 0;
    }

private:
    int descriptor_ = -1;
    std::uint64_t hits_ = 0;
};

struct WatchedTarget {
    host::CommandPointer command;
    Watchpoint inside;
    /// The C library's vector code reaches beyond a neighbour's data, but then it covers this byte too.
    Watchpoint outside;

    void aimAt(const host::CommandPointer& user, std::size_t edge, std::size_t neighbour, bool countsReads) {
        command = user;
        inside.aimAt(edge, countsReads);
        outside.aimAt(neighbour, countsReads);
    }

    bool wasTouched() { return inside.takeHits() > outside.takeHits(); }
    [[nodiscard]] bool isFree() const { return !command || !isOutstanding(); }

    [[nodiscard]] bool isOutstanding() const {
        const Model model;
        return !command->tick.isComplete();
    }

    void stop() {
        command = nullptr;
        inside.stop();
        outside.stop();
    }
};

using WatchedTargets = std::array<WatchedTarget, 2>;

}  // namespace

void watchTarget(const host::CommandPointer& command, Span target, bool commandWrites) {
    if (areWatchpointsRefused || !settings().session.checks.has(Rule::UsedBeforeWait)) {
        return;
    }
    auto& [older, newer] = perThread<WatchedTargets>();
    (older.isFree() ? older : newer).aimAt(command, target.begin, target.begin - 1, commandWrites);
    if (newer.isFree()) {
        newer.aimAt(command, target.end - 1, target.end, commandWrites);
    }
}

void judgeWatchedTargets(const std::function<host::CallSite()>& site) {
    for (WatchedTarget& target : perThread<WatchedTargets>()) {
        // If another thread has waited meanwhile, that may have come first. Before a callback, the driver had this
        // thread.
        if (target.command && target.wasTouched() && target.isOutstanding() && !insideCallback()) {
            const Finding finding = usedBeforeWait(*target.command, site());
            Model().checker().report(finding);
            target.stop();
        }
    }
}

void resumeWatching() {
    for (WatchedTarget& target : perThread<WatchedTargets>()) {
        if (target.command) {
            target.isOutstanding() ? void(target.wasTouched()) : target.stop();
        }
    }
}

}  // namespace clcheck::layer
