#pragma once

#include <functional>

#include "layer/hooks/intercept.hpp"

namespace clcheck::layer {

/// What clBuildProgram, clCompileProgram and clLinkProgram take as their callback.
struct BuildCallback {
    void(CL_CALLBACK* notify)(cl_program, void*) = nullptr;
    void* data = nullptr;
};

/// To be given to the driver in place of the program's callback. `prepare` runs before that does.
BuildCallback relayed(BuildCallback callback, std::function<void(cl_program)> prepare = {});

}  // namespace clcheck::layer
