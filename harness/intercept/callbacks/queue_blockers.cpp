#include "intercept/callbacks/queue_blockers.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

struct Blockers {
    std::mutex mutex;
    std::condition_variable permitReturned;
    std::array<long, 3> pending{};  ///< By Blocker.
    long permits = 0;
    std::atomic<long> borrowedThreads = 0;
    std::atomic<unsigned> enqueuingThreads = 0;
    /// A program that has held up one launch will do so again, and should not lose that time at each.
    std::atomic<bool> hasGivenUp = false;
    std::atomic<unsigned> vainWaits = 0;  ///< For callbacks to end, in a row.
};

thread_local int callbackDepth = 0;

}  // namespace

void addBlocker(Blocker blocker) {
    auto& blockers = processWide<Blockers>();
    std::unique_lock lock(blockers.mutex);
    ++blockers.pending[static_cast<int>(blocker)];
    // Otherwise a blocked command of this thread could get in front of what another thread is about to wait for.
    if (!insideCallback()) {
        blockers.permitReturned.wait_for(lock, std::chrono::seconds(30), [&] { return blockers.permits == 0; });
    }
}

void removeBlocker(Blocker blocker) {
    auto& blockers = processWide<Blockers>();
    const std::lock_guard lock(blockers.mutex);
    --blockers.pending[static_cast<int>(blocker)];
}

bool hasBlocker(Blocker blocker) {
    auto& blockers = processWide<Blockers>();
    const std::lock_guard lock(blockers.mutex);
    return blockers.pending[static_cast<int>(blocker)] > 0;
}

bool hasBlockers() {
    return hasBlocker(Blocker::Callback) || mayAwaitProgram();
}

bool mayAwaitProgram() {
    return hasBlocker(Blocker::UserEvent) || hasBlocker(Blocker::WaitingCommand);
}

void noteEnqueuingThread() {
    [[maybe_unused]] thread_local const unsigned number = ++processWide<Blockers>().enqueuingThreads;
}

PermitToWait::PermitToWait(bool mayNeedProgram, bool pollsMemory) : pollsMemory_(pollsMemory) {
    if (mayNeedProgram || insideCallback() || settings().session.neverWaits) {
        return;
    }
    if (!tryToBecomeUnlimited() && !processWide<Blockers>().hasGivenUp) {
        extent_ = Extent::Limited;
    }
}

bool PermitToWait::tryToBecomeUnlimited() {
    auto& blockers = processWide<Blockers>();
    const std::lock_guard lock(blockers.mutex);
    const auto [callbacks, userEvents, waitingCommands] = blockers.pending;
    // Only another thread could put a command that awaits a user event in front of this launch, which awaits none.
    if (!pollsMemory_ && callbacks <= 0 && waitingCommands <= 0 &&
        (userEvents <= 0 || blockers.enqueuingThreads <= 1)) {
        extent_ = Extent::Unlimited;
        ++blockers.permits;
    }
    return isUnlimited();
}

bool PermitToWait::outlastCallbacks(const cl::CommandQueue& queue, const std::vector<cl::Event>& waitFor) {
    using namespace std::chrono_literals;
    constexpr unsigned mostVainWaits = 8;
    auto& vainWaits = processWide<Blockers>().vainWaits;
    if (extent_ != Extent::Limited || mayAwaitProgram() || vainWaits >= mostVainWaits) {
        return false;
    }
    cl::Event earlier;
    queue.enqueueMarkerWithWaitList(&waitFor, &earlier);
    queue.flush();
    if (await(earlier)) {
        for (const auto end = std::chrono::steady_clock::now() + 20ms;
             !tryToBecomeUnlimited() && std::chrono::steady_clock::now() < end;) {
            std::this_thread::sleep_for(20us);
        }
    }
    vainWaits = isUnlimited() ? 0 : vainWaits + 1;
    return isUnlimited();
}

PermitToWait::~PermitToWait() {
    auto& blockers = processWide<Blockers>();
    const std::lock_guard lock(blockers.mutex);
    if (isUnlimited() && --blockers.permits == 0) {
        blockers.permitReturned.notify_all();
    }
}

bool PermitToWait::await(const cl::Event& event) const {
    using namespace std::chrono_literals;
    if (extent_ != Extent::Limited) {
        return isUnlimited();
    }
    const auto start = std::chrono::steady_clock::now();
    auto lastSeenFree = start;
    // Reading the findings takes one of the driver's threads too.
    while (mayDriverBeStalled() || event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
        const auto now = std::chrono::steady_clock::now();
        lastSeenFree = mayDriverBeStalled() ? lastSeenFree : now;
        // Most of that time is for the driver to compile the kernel.
        if (now - lastSeenFree > 200ms || (now - start > 3s && (pollsMemory_ || mayAwaitProgram()))) {
            processWide<Blockers>().hasGivenUp = true;
            return false;
        }
        std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>((now - start) / 8, 1ms));
    }
    return true;
}

CallbackScope::CallbackScope() {
    ++callbackDepth;
    ++processWide<Blockers>().borrowedThreads;
}

CallbackScope::~CallbackScope() {
    --processWide<Blockers>().borrowedThreads;
    --callbackDepth;
}

bool insideCallback() {
    return callbackDepth != 0;
}

bool mayDriverBeStalled() {
    return processWide<Blockers>().borrowedThreads > 0;
}

void forgetOtherThreadsBlockers() {
    auto& blockers = processWide<Blockers>();
    const auto pending = blockers.pending;
    // The mutex may be locked for good.
    std::construct_at(&blockers)->pending = pending;
}

}  // namespace clcheck::layer
