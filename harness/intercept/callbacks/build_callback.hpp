#pragma once

#include <functional>

#include "driver/devices/opencl.hpp"
#include "intercept/hooks/intercept.hpp"

namespace clcheck::layer {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

/// Puts a relay in place of the callback of a build, a compilation or a link. The two functions run around it.
void relayBuildCallback(BuildCallback& notify, void*& data, std::function<void(cl_program)> prepare,
                        std::function<void()> finish);

/// clcheck's own builds move to another thread there; see Quirk::SkipsLaunchesAfterBuild. The program's calls are left
/// alone.
void moveOwnBuildsOutOfCallbacks(Dispatch& table);

}  // namespace clcheck::layer
