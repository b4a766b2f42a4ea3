#pragma once

#include "core/results/output_comparison.hpp"

namespace clcheck::fix {

/// Whether two outputs that kept their values differ by no more than another order of operations can explain.
bool haveSameValues(const OutputComparison& first, const OutputComparison& second);

}  // namespace clcheck::fix
