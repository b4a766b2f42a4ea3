#pragma once

#include "compiler/rewrite/program_text.hpp"
#include "core/protocol/kernel_slice.hpp"

namespace clcheck {

/// The slice has the checks of `program`, which is the plan's kernel as a screen with race cells.
KernelSlice sliceKernel(const KernelPlan& plan, const RewrittenProgram& program);

}  // namespace clcheck
