#pragma once

#include <functional>

#include "intercept/model/command.hpp"

namespace clcheck::layer {

// The processor can count a thread's accesses to four addresses, which changes nothing for the program. That is enough
// for both ends of the memory of one outstanding command, or for the starts of two, where the system allows it.

/// For a command that this thread has just enqueued. The host may go on reading what the command only reads.
void watchTarget(const host::CommandPointer& command, Span target, bool commandWrites = true);
/// Reports the accesses since `resumeWatching`. Call it on entering OpenCL, where the driver may fill the target.
void judgeWatchedTargets(const std::function<host::CallSite()>& site);
void resumeWatching();

}  // namespace clcheck::layer
