#pragma once

#include <functional>

#include "intercept/callbacks/thread_activity.hpp"
#include "intercept/model/call_site.hpp"
#include "intercept/model/clock.hpp"

namespace clcheck::layer {

// A program may use a callback to wait, so once one has run, its commands count as waited for. One that only logs
// would then hide a missing wait whenever the device is quick. OpenCL lets a callback come late, so it is held back for
// as long as the thread that asked for it goes on without it.

struct HeldCallback {
    host::Clock commands;  ///< Those that it says are over.
    host::CallSite site;
    std::shared_ptr<ThreadActivity> thread;
    std::function<void()> run;
};

/// It runs on a thread of clcheck's.
void holdCallback(HeldCallback callback);
/// Programs expect the callbacks of what they have waited for to have run. This gives those a moment.
void deliverAwaitedCallbacks();
/// For the child of a fork.
void forgetHeldCallbacks();

}  // namespace clcheck::layer
