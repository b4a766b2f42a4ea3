#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// How values flow between the sites, through variables, calls and memory. Its size is linear in the kernel's.
std::vector<FlowNode> findValueFlow(const KernelPlan& plan, const CheckedSource& checked);

}  // namespace clcheck
