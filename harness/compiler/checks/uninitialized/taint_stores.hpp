#pragma once

#include "compiler/checks/uninitialized/taint_memory.hpp"

namespace clcheck {

/// Adds to a write the steps that hand on the taint of its value, and report it in global memory.
void followWrite(Rewriter& rewriter, Taints& taints, TaintMemory& memory, Write& write);
/// The step that reports the colour of a call of write_image, once it has been evaluated.
std::string followImageWrite(Rewriter& rewriter, Taints& taints, TaintMemory& memory, const clang::CallExpr* call);

}  // namespace clcheck
