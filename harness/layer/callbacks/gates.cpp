#include "layer/callbacks/gates.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "layer/settings.hpp"

namespace clcheck::layer {
namespace {

struct Gates {
    std::mutex mutex;
    std::condition_variable permitReturned;
    std::array<long, 2> closed{};  ///< By Gate.
    long permits = 0;
    std::atomic<long> borrowedThreads = 0;
    /// A program that has held up one launch will do so again, and should not lose that time at each.
    std::atomic<bool> hasGivenUp = false;
};

thread_local int callbackDepth = 0;

}  // namespace

void closeGate(Gate gate) {
    auto& gates = processWide<Gates>();
    std::unique_lock lock(gates.mutex);
    ++gates.closed[static_cast<int>(gate)];
    // Otherwise a gated command of this thread could get in front of what another thread is about to wait for.
    if (!insideCallback()) {
        gates.permitReturned.wait_for(lock, std::chrono::seconds(30), [&] { return gates.permits == 0; });
    }
}

void openGate(Gate gate) {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    --gates.closed[static_cast<int>(gate)];
}

bool isClosed(Gate gate) {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    return gates.closed[static_cast<int>(gate)] > 0;
}

bool hasClosedGates() {
    return isClosed(Gate::Callback) || isClosed(Gate::Hold);
}

PermitToWait::PermitToWait(bool mayNeedProgram, bool pollsMemory) : pollsMemory_(pollsMemory) {
    if (mayNeedProgram || insideCallback() || settings().session.neverWaits) {
        return;
    }
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    if (!pollsMemory && gates.closed[0] <= 0 && gates.closed[1] <= 0) {
        extent_ = Extent::Unlimited;
        ++gates.permits;
    } else if (!gates.hasGivenUp) {
        extent_ = Extent::Limited;
    }
}

PermitToWait::~PermitToWait() {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    if (isUnlimited() && --gates.permits == 0) {
        gates.permitReturned.notify_all();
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
        if (now - lastSeenFree > 200ms || (now - start > 3s && (pollsMemory_ || isClosed(Gate::Hold)))) {
            processWide<Gates>().hasGivenUp = true;
            return false;
        }
        std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>((now - start) / 8, 1ms));
    }
    return true;
}

CallbackScope::CallbackScope() {
    ++callbackDepth;
    ++processWide<Gates>().borrowedThreads;
}

CallbackScope::~CallbackScope() {
    --processWide<Gates>().borrowedThreads;
    --callbackDepth;
}

bool insideCallback() {
    return callbackDepth != 0;
}

bool mayDriverBeStalled() {
    return processWide<Gates>().borrowedThreads > 0;
}

void forgetOtherThreadsGates() {
    auto& gates = processWide<Gates>();
    const auto closed = gates.closed;
    // The mutex may be locked for good.
    std::construct_at(&gates)->closed = closed;
}

}  // namespace clcheck::layer
