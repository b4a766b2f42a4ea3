#pragma once

#include <chrono>

#include "driver/devices/opencl.hpp"

// A queue of our own never waits for a host program's commands. But the driver needs a thread to serve it, and all of
// its threads can be in callbacks that wait for the caller.
namespace clcheck {

/// `mayBeStalled` says whether the program has any of the driver's threads now.
void watchForStalls(bool (*mayBeStalled)());

/// Waits for a command on a flushed queue of our own. False if the driver may have been stalled for all of `patience`.
bool waitUnlessStalled(const cl::Event& event, std::chrono::milliseconds patience);

}  // namespace clcheck
