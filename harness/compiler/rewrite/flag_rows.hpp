#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// Where the loop over a group's work-items is the innermost, screening gives each flag a row with an entry for each
/// work-item; see Quirk::VectorisesInnermostLoop. No rows where that would not help.
FlagRows planFlagRows(const KernelPlan& plan, unsigned marks);

}  // namespace clcheck
