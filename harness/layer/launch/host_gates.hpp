#pragma once

#include "layer/hooks/intercept.hpp"

namespace clcheck::layer {

// A gate is something that can hold up a queue until the program acts: a user event that is not set, or a callback or
// native kernel that has not returned and may want one of the program's locks. While one is closed, a launch that
// waited for its kernel could wait for ever.

void closeGate();
void openGate();
bool hasClosedGates();

/// Held while a launch may wait for the device. No gate closes in the meantime.
class PermitToWait {
public:
    PermitToWait();
    ~PermitToWait();
    PermitToWait(const PermitToWait&) = delete;
    PermitToWait& operator=(const PermitToWait&) = delete;

    [[nodiscard]] bool granted() const { return granted_; }

private:
    bool granted_ = false;
};

/// Lives while the driver calls the program on this thread.
class CallbackScope {
public:
    CallbackScope();
    ~CallbackScope();
    CallbackScope(const CallbackScope&) = delete;
    CallbackScope& operator=(const CallbackScope&) = delete;

private:
    OwnCalls theProgramsCalls_{false};
};

/// Whether the driver is calling the program on this thread, where nothing may wait for the driver.
bool insideCallback();

/// `change` is 1 when the program's code gets one of the driver's threads, and -1 when it gives it back.
void countBorrowedThreads(int change);
/// Whether the driver may have no thread left even for the layer's own queues.
bool mayDriverBeStalled();

/// For the child of a fork, which has only the thread that called it.
void forgetOtherThreadsGates();

}  // namespace clcheck::layer
