#pragma once

#include "compiler/analysis/kernel_plan.hpp"
#include "core/protocol/id_use.hpp"

namespace clcheck {

IdUse findIdUse(const KernelPlan& plan);

}  // namespace clcheck
