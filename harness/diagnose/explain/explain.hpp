#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/results/result.hpp"

namespace clcheck {

/// Fills `explanations` of each output that has mismatches. It needs the arrays, so call it before condensing them.
/// The outputs of a run come together because one may hold what was meant for another.
/// `initial` has, by name, the contents of those that were initialised before the launches.
void explainOutputs(std::vector<OutputComparison>& outputs, const std::map<std::string, const Array*>& initial = {});

/// Names the suspects of each explanation, and adds both to the `mismatch` finding whose `object` is the output's name.
/// Call it once, when the run's findings are final: suspects are indices into them.
void linkExplanations(RunResult& run);

}  // namespace clcheck
