#include "layer/launch/host_gates.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "layer/hooks/intercept.hpp"
#include "layer/settings.hpp"

namespace clcheck::layer {
namespace {

struct Gates {
    std::mutex mutex;
    std::condition_variable permitReturned;
    long closed = 0;
    long permits = 0;
};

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
    granted_ = gates.closed <= 0 && !settings().session.neverWaits;
    gates.permits += granted_ ? 1 : 0;
}

PermitToWait::~PermitToWait() {
    auto& gates = processWide<Gates>();
    const std::lock_guard lock(gates.mutex);
    if (granted_ && --gates.permits == 0) {
        gates.permitReturned.notify_all();
    }
}

bool& insideCallback() {
    thread_local bool inside = false;
    return inside;
}

}  // namespace clcheck::layer
