#pragma once

#include <functional>

#include "host/model/command.hpp"

namespace clcheck::layer {

// The processor can count a thread's accesses to four addresses, which changes nothing for the program. So the start of
// the memory of two outstanding commands of each thread is watched, where the system allows that.

/// For a command that this thread has just enqueued. The host may go on reading what the command only reads.
void watchTarget(const host::CommandPointer& command, std::size_t target, bool commandWrites = true);
/// Reports the accesses since `resumeWatching`. Call it on entering OpenCL, where the driver may fill the target.
void judgeWatchedTargets(const std::function<host::CallSite()>& site);
void resumeWatching();

}  // namespace clcheck::layer
