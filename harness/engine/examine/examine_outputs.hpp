#pragma once

#include "engine/examine/both_passes.hpp"
#include "engine/rounding/judge.hpp"

namespace clcheck {

/// Compares and explains the outputs, and adds them and their findings to the record. Those of earlier launches come
/// first. `recording` is the context's and the judge's, and the `expected` of its buffers is used up.
void examineOutputs(const ReplayContext& context, Recording& recording, LaunchOutputs launched, Judge& judge);

}  // namespace clcheck
