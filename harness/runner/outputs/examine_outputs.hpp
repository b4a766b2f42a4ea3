#pragma once

#include "runner/launch/launcher.hpp"

namespace clcheck {

/// Compares, explains and condenses the outputs, and adds them and their findings to the record.
/// The buffers' `expected` is used up. `runUnoptimised` is asked when an output is wrong and nothing says why.
void examineOutputs(Workload& workload, LaunchOutputs launched, RunRecord& record,
                    const std::function<PassOutputs&()>& runUnoptimised);

}  // namespace clcheck
