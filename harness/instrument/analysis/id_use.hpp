#pragma once

#include "instrument/analysis/kernel_plan.hpp"
#include "model/id_use.hpp"

namespace clcheck {

IdUse findIdUse(const KernelPlan& plan);

}  // namespace clcheck
