#include "layer/launch/host_gates.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "layer/settings.hpp"

namespace clcheck::layer {
namespace {

struct Gates {
    std::mutex mutex;
    std::condition_variable permitReturned;
    long closed = 0;
    long permits = 0;
    std::atomic<long> borrowedThreads = 0;
};

thread_local int callbackDepth = 0;

}  // namespace

void closeGate() {
    auto& gates = processWide<Gates>();
    std::unique_lock lock(gates.mutex);
    ++gates.closed;
    // Otherwise a gated command of this thread could get in front of what another thread is about to wait for.
    if (!insideCallback()) {
        gates.permitReturned.wait_for(lock, std::chrono::seconds(30), [&] { return gates.permits == 0; });
    }
}

void openGate() {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    --gates.closed;
}

bool hasClosedGates() {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    return gates.closed > 0;
}

PermitToWait::PermitToWait() {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    granted_ = gates.closed <= 0 && !insideCallback() && !settings().session.neverWaits;
    gates.permits += granted_ ? 1 : 0;
}

PermitToWait::~PermitToWait() {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    if (granted_ && --gates.permits == 0) {
        gates.permitReturned.notify_all();
    }
}

CallbackScope::CallbackScope() {
    ++callbackDepth;
    countBorrowedThreads(1);
}

CallbackScope::~CallbackScope() {
    countBorrowedThreads(-1);
    --callbackDepth;
}

bool insideCallback() {
    return callbackDepth != 0;
}

void countBorrowedThreads(int change) {
    processWide<Gates>().borrowedThreads += change;
}

bool mayDriverBeStalled() {
    return processWide<Gates>().borrowedThreads > 0;
}

void forgetOtherThreadsGates() {
    auto& gates = processWide<Gates>();
    const long closed = gates.closed;
    // The mutex may be locked for good.
    std::construct_at(&gates)->closed = closed;
}

}  // namespace clcheck::layer
