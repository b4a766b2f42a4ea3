#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Throws Unsupported if the kernel's own parameters and those of the checks are more than the device takes.
void requireRoomForParameters(const KernelPlan& plan, const CheckedSource& checked);

}  // namespace clcheck
