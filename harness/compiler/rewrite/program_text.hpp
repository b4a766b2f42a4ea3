#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// One pass over the kernel: the runtime, the user's types and constants, and the checked functions.
CheckedSource rewriteProgram(const KernelPlan& plan, std::span<const ObserverFactory> observers);

}  // namespace clcheck
