#pragma once

#include <vector>

#include "model/result.hpp"

namespace clcheck {

/// Fills `explanations` of each output that has mismatches. It needs the arrays, so call it before condensing them.
/// The outputs of a run come together because one may hold what was meant for another.
void explainOutputs(std::vector<OutputComparison>& outputs);

/// Names the suspects of each explanation, and adds both to the `mismatch` finding whose `object` is the output's name.
/// Call it once, when the run's findings are final: suspects are indices into them.
void linkExplanations(RunResult& run);

}  // namespace clcheck
