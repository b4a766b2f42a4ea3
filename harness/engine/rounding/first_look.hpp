#pragma once

#include "core/results/output_comparison.hpp"
#include "engine/recording/recording.hpp"

// Whether an output that was compared within the fixed limits is worth the runs in double.
namespace clcheck {

/// For a mismatch: false when some errors are beyond any rounding, and hardly any is small.
bool mayBeRounding(const OutputComparison& output, const Recording& recording);

/// For a pass: whether it is further off than rounding usually is, and may come from a sum so long that the fixed
/// limit would hide a term.
bool mayHideTerm(const OutputComparison& output, const Recording& recording);

}  // namespace clcheck
