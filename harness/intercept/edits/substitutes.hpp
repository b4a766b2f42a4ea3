#pragma once

#include "intercept/edits/editing.hpp"

namespace clcheck::layer {

/// What the edits know of a program that has been built.
struct BuiltProgram {
    std::string sourceKey;            ///< Empty when its source is not known.
    cl_program substitute = nullptr;  ///< Its kernels run in place of the program's.
};

BuiltProgram builtProgram(cl_program program);

}  // namespace clcheck::layer
