#pragma once

#include "instrument/analysis/influence.hpp"
#include "instrument/analysis/kernel_plan.hpp"

namespace clcheck {

KernelEffects effectsOf(const KernelPlan& plan, const Influence& influence);

}  // namespace clcheck
