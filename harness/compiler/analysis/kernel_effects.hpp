#pragma once

#include "compiler/analysis/influence.hpp"
#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

KernelEffects effectsOf(const KernelPlan& plan, const Influence& influence);

}  // namespace clcheck
