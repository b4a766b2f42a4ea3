#pragma once

#include "driver/builds/driver_build.hpp"
#include "driver/commands/launch.hpp"

namespace clcheck {

/// Has `clcheck-build` put the binary into the cache, and returns at once. It is a process and no thread, because
/// drivers lock their compiler, and a program must be able to end in the middle of a build. `range` needs its group
/// size; see Quirk::CompilesAtLaunch.
void startBackgroundBuild(const DriverBuild& build, const Range& range);

/// Has `clcheck-build` try the build, and waits for it. Empty unless the driver refuses the source. A driver's compiler
/// counts its errors on standard error, so a build that is likely to fail must not be made in the user's process.
std::optional<std::string> logOfFailingBuild(const DriverBuild& build);

}  // namespace clcheck
