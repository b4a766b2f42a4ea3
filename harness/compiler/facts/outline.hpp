#pragma once

#include "compiler/analysis/kernel_plan.hpp"
#include "core/protocol/kernel_outline.hpp"

namespace clcheck {

/// Of the accesses to arguments and to arrays.
KernelOutline outlineOf(const KernelPlan& plan);

}  // namespace clcheck
