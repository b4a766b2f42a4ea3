#pragma once

#include "compiler/analysis/value_ranges.hpp"

namespace clcheck {

/// Whether the loop counts up or down to a bound in a variable.
bool isCounted(const KernelCode& code, const Loop& loop);

/// Why the loop's condition may never turn false, if it has one of the forms in which that usually happens.
std::optional<std::string> whyLoopMayNotEnd(const KernelCode& code, const ValueRanges& ranges, const Loop& loop);

}  // namespace clcheck
