#pragma once

#include <functional>

#include "driver/devices/opencl.hpp"

namespace clcheck::layer {

/// Keeps a launch that could not be waited for. `collect` is called once `done` has ended, outside any callback.
void deferLaunch(const cl::CommandQueue& queue, const cl::Event& done, const cl::Event& last,
                 std::function<void()> collect);

/// On a CPU, a fault in the plain kernel can take the process down with the findings. This enqueues a command after
/// `last` that collects them first, if `hasFaults`. It gives `last` where the device cannot run such a command.
cl::Event collectBeforeNextCommand(const cl::CommandQueue& queue, const cl::Event& last,
                                   std::function<bool()> hasFaults);

bool hasDeferredLaunches();

/// Collects the launches that have ended, unless that could block.
void collectFinishedLaunches();
/// For when the program has waited itself: on return, every launch that has ended is collected.
void collectAfterWaiting();
/// From now on a thread of ours collects too, so that nothing stays alive until the program's next call.
void collectUnasked();

/// For the child of a fork. The launches are the parent's, and the driver's threads that would end them are gone.
void forgetDeferredLaunches();

}  // namespace clcheck::layer
