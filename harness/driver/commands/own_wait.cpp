#include "driver/commands/own_wait.hpp"

#include <atomic>
#include <thread>

namespace clcheck {
namespace {

std::atomic<bool (*)()> stallTest = nullptr;

}  // namespace

void watchForStalls(bool (*mayBeStalled)()) {
    stallTest = mayBeStalled;
}

bool waitUnlessStalled(const cl::Event& event, std::chrono::milliseconds patience) {
    const auto mayBeStalled = stallTest.load();
    if (mayBeStalled == nullptr) {
        event.wait();
        return true;
    }
    auto lastSeenFree = std::chrono::steady_clock::now();
    while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
        const auto now = std::chrono::steady_clock::now();
        lastSeenFree = mayBeStalled() ? lastSeenFree : now;
        if (now - lastSeenFree > patience) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return true;
}

}  // namespace clcheck
