#pragma once

#include "runner/launcher.hpp"

namespace clcheck {

/// Compares, explains and condenses the outputs, and adds them and their findings to the record.
/// The buffers' `expected` is used up.
void examineOutputs(Workload& workload, LaunchOutputs launched, RunRecord& record);

}  // namespace clcheck
