#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Before race cells are planned: atomics whose scope may not hold all who use them can race like plain accesses.
void noteNarrowAtomics(KernelPlan& plan);
/// After race cells are planned: turns into ledgers those that cannot follow how the kernel orders its accesses.
void planLedgers(KernelPlan& plan);
bool hasLedgers(const KernelPlan& plan);

}  // namespace clcheck
