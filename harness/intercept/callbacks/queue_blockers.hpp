#pragma once

#include "driver/devices/opencl.hpp"
#include "intercept/hooks/intercept.hpp"

namespace clcheck::layer {

// What can hold up a queue until the program acts. While there is one, a launch that simply waited for its checked
// kernel could wait for ever.

enum class Blocker {
    Callback,        ///< Host code that has not returned. It holds things up only while it runs, if it wants one of the
                     ///< program's locks.
    UserEvent,       ///< One that is not set. The model knows which commands it holds up.
    WaitingCommand,  ///< A kernel or an extension's command that may be waiting for the host.
};

void addBlocker(Blocker blocker);
void removeBlocker(Blocker blocker);
bool hasBlocker(Blocker blocker);
bool hasBlockers();
/// Whether a command may be waiting for the program's next step.
bool mayAwaitProgram();
/// Call it for each of the program's commands.
void noteEnqueuingThread();

/// Says how a launch may wait for its checked kernel.
class PermitToWait {
public:
    /// With `mayNeedProgram`, the kernel is known to be held up, or to wait, until the program acts.
    PermitToWait(bool mayNeedProgram, bool pollsMemory);
    ~PermitToWait();
    PermitToWait(const PermitToWait&) = delete;
    PermitToWait& operator=(const PermitToWait&) = delete;

    /// Then no blocker is added while this lives.
    [[nodiscard]] bool isUnlimited() const { return extent_ == Extent::Unlimited; }
    /// Whether the command, of a flushed queue, is over. It gives up where waiting on might be a deadlock.
    [[nodiscard]] bool await(const cl::Event& event) const;
    /// Where only callbacks limit it, waits for the commands before the launch, since most callbacks are theirs and end
    /// with them. Returns whether it has become unlimited.
    bool outlastCallbacks(const cl::CommandQueue& queue, const std::vector<cl::Event>& waitFor);

private:
    bool tryToBecomeUnlimited();

    enum class Extent { None, Limited, Unlimited };
    Extent extent_ = Extent::None;
    bool pollsMemory_;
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
/// Whether the driver may have no thread left even for the layer's own queues.
bool mayDriverBeStalled();

/// For the child of a fork, which has only the thread that called it.
void forgetOtherThreadsBlockers();

}  // namespace clcheck::layer
