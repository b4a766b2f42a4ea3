#include "intercept/launch/deferred_launches.hpp"

#include <atomic>
#include <cstdlib>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/hooks/queues.hpp"
#include "intercept/layer/detached_thread.hpp"

namespace clcheck::layer {
namespace {

struct DeferredLaunch {
    cl::Event done;
    cl::Event last;
    std::function<void()> collect;
};

/// Launches wait in lines, within which they end in order, so that a look costs the same however many there are.
struct DeferredLaunches {
    std::mutex mutex;
    std::map<const void*, std::deque<DeferredLaunch>> lines;
    std::atomic<std::size_t> count = 0;
    std::mutex collecting;
    bool wantsCollector = false;
    bool hasCollector = false;
    std::atomic<bool> isExiting = false;
};

bool hasEnded(const cl::Event& event) {
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status <= CL_COMPLETE;
}

/// The kernel's callback may want a lock that this thread holds. It can hold up what follows the kernel. The question
/// about the kernel's event comes second; see Quirk::CallbackBlocksQueries.
bool isDue(const DeferredLaunch& launch) {
    return (!hasBlockers() || hasEnded(launch.last)) && hasEnded(launch.done);
}

/// The caller holds `collecting`.
void collectDue(DeferredLaunches& deferred) {
    std::vector<DeferredLaunch> due;
    {
        const std::lock_guard lock(deferred.mutex);
        for (auto& [key, line] : deferred.lines) {
            for (; !line.empty() && isDue(line.front()); line.pop_front()) {
                due.push_back(std::move(line.front()));
            }
        }
        std::erase_if(deferred.lines, [](const auto& line) { return line.second.empty(); });
    }
    for (const DeferredLaunch& launch : due) {
        contained(launch.collect);
        --deferred.count;
    }
}

void collectAtExit() {
    const OwnCalls own(true);
    processWide<DeferredLaunches>().isExiting = true;
    collectAfterWaiting();
}

void collectUntilNoneIsLeft() {
    const OwnCalls own(true);
    auto& deferred = processWide<DeferredLaunches>();
    for (bool isNeeded = true; isNeeded;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        const std::lock_guard turn(deferred.collecting);
        if (!deferred.isExiting && !mayDriverBeStalled()) {
            collectDue(deferred);
        }
        const std::lock_guard lock(deferred.mutex);
        isNeeded = deferred.hasCollector = deferred.count != 0 && !deferred.isExiting;
    }
}

/// The caller holds `mutex`.
void startCollectorIfNeeded(DeferredLaunches& deferred) {
    if (deferred.wantsCollector && deferred.count != 0 && !std::exchange(deferred.hasCollector, true)) {
        startDetached(collectUntilNoneIsLeft);
    }
}

/// Reading the findings takes another of the driver's threads, which there may not be.
void CL_CALLBACK collectInQueue(void* arguments) {
    static std::atomic<bool> hasTimedOut = false;
    const std::unique_ptr<std::function<bool()>> hasFaults(*static_cast<std::function<bool()>**>(arguments));
    contained([&] {
        if ((*hasFaults)() && !hasTimedOut) {
            std::packaged_task<void()> task([] {
                const OwnCalls own(true);
                collectAfterWaiting();
            });
            const auto finished = task.get_future();
            startDetached(std::move(task));
            hasTimedOut = finished.wait_for(std::chrono::seconds(2)) == std::future_status::timeout;
        }
    });
}

}  // namespace

void deferLaunch(const cl::CommandQueue& queue, const cl::Event& done, const cl::Event& last,
                 std::function<void()> collect) {
    // Registered after the driver's own handlers, so that it runs before them.
    [[maybe_unused]] static const int registered = std::atexit(collectAtExit);
    auto& deferred = processWide<DeferredLaunches>();
    const std::lock_guard lock(deferred.mutex);
    deferred.lines[isInOrder(queue) ? static_cast<const void*>(queue()) : done()].push_back(
        {done, last, std::move(collect)});
    ++deferred.count;
    startCollectorIfNeeded(deferred);
}

cl::Event collectBeforeNextCommand(const cl::CommandQueue& queue, const cl::Event& last,
                                   std::function<bool()> hasFaults) {
    if ((queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) == 0) {
        return last;
    }
    auto* argument = new std::function<bool()>(std::move(hasFaults));
    cl::Event collected;
    if (clEnqueueNativeKernel(queue(), collectInQueue, &argument, sizeof(void*), 0, nullptr, nullptr, 1, &last(),
                              &collected()) != CL_SUCCESS) {
        delete argument;
        return last;
    }
    return collected;
}

bool hasDeferredLaunches() {
    return processWide<DeferredLaunches>().count != 0;
}

void collectFinishedLaunches() {
    auto& deferred = processWide<DeferredLaunches>();
    // Reading a log of faults takes one of the driver's threads.
    if (deferred.count == 0 || mayDriverBeStalled()) {
        return;
    }
    if (const std::unique_lock turn(deferred.collecting, std::try_to_lock); turn) {
        collectDue(deferred);
    }
}

void collectAfterWaiting() {
    auto& deferred = processWide<DeferredLaunches>();
    if (deferred.count != 0 && !insideCallback()) {
        const std::lock_guard turn(deferred.collecting);
        collectDue(deferred);
    }
}

void collectUnasked() {
    auto& deferred = processWide<DeferredLaunches>();
    const std::lock_guard lock(deferred.mutex);
    deferred.wantsCollector = true;
    startCollectorIfNeeded(deferred);
}

void forgetDeferredLaunches() {
    // Destroying them would wait for them.
    std::construct_at(&processWide<DeferredLaunches>());
}

}  // namespace clcheck::layer
