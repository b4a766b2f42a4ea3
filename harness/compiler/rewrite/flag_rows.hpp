#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// PoCL vectorises the loop over a group's work-items, unless they all store to one address. So where that loop is the
/// innermost, screening gives each flag a row with an entry for each work-item. No rows where that would not help.
FlagRows planFlagRows(const KernelPlan& plan, unsigned marks);

}  // namespace clcheck
