#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// One pass over the kernel: the runtime, the user's types and constants, and the checked functions.
CheckedSource rewriteProgram(KernelPlan& plan);

}  // namespace clcheck
