#pragma once

#include "compiler/analysis/influence.hpp"
#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// What can differ between two launches with the same sizes and scalars.
Influence::Reached reachOfData(const KernelPlan& plan, const Influence& influence);

KernelEffects effectsOf(const KernelPlan& plan, const Influence& influence);

}  // namespace clcheck
