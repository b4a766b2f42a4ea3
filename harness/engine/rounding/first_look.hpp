#pragma once

#include "core/results/output_comparison.hpp"
#include "engine/recording/recording.hpp"

// What the sizes of a compared output's errors say of rounding, without further runs.
namespace clcheck {

/// For a mismatch: false when some errors are beyond any rounding, and hardly any is small.
bool mayBeRounding(const OutputComparison& output, const Recording& recording);

/// For a mismatch with a derived tolerance: whether its errors are within this absolute limit, and in double within
/// one that has as many more digits.
bool isRoundingWithin(const OutputComparison& output, double limit);

/// For a pass: whether it is further off than rounding usually is, and may come from a sum so long that the fixed
/// limit would hide a term.
bool mayHideTerm(const OutputComparison& output, const Recording& recording);

}  // namespace clcheck
