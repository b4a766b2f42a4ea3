#pragma once

#include "device/driver_build.hpp"
#include "device/launch.hpp"

namespace clcheck {

/// Has `clcheck-build` put the binary into the cache, and returns at once. It is a process and no thread, because
/// drivers lock their compiler, and a program must be able to end in the middle of a build. `range` needs its group
/// size, for which PoCL compiles.
void startBackgroundBuild(const DriverBuild& build, const Range& range);

}  // namespace clcheck
