#pragma once

#include <functional>

#include "host/model/command.hpp"

namespace clcheck::layer {

// The processor can count a thread's accesses to four addresses, which changes nothing for the program. So the first
// and the last byte of two outstanding reads of each thread are watched, where the system allows that.

/// For a read that this thread has just enqueued.
void watchTarget(const host::CommandPointer& read, host::Span target);
/// Reports the accesses since `resumeWatching`. Call it on entering OpenCL, where the driver may fill the target.
void judgeWatchedTargets(const std::function<host::CallSite()>& site);
void resumeWatching();

}  // namespace clcheck::layer
