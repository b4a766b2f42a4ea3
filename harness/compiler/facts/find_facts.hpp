#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

SourceFacts findSourceFacts(const KernelPlan& plan, const CheckedSource& checked);

}  // namespace clcheck
