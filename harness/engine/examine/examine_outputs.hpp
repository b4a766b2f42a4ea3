#pragma once

#include "engine/replay/launcher.hpp"

namespace clcheck {

/// Further launches: for an output that is wrong when nothing says why, and for checkpoints.
struct Reruns {
    std::function<PassOutputs&()> unoptimised;
    std::function<std::string()> firstDifferingLaunch;  ///< As Launcher's.
    std::function<void(const LaunchWatcher&)> replay;   ///< The pass whose outputs are compared.
    std::function<void(const OutputComparison&)> keep;  ///< Sees each output before it is condensed.
};

/// Compares, explains and condenses the outputs, and adds them and their findings to the record.
/// Those of earlier launches come first. The buffers' `expected` is used up.
void examineOutputs(Workload& workload, LaunchOutputs launched, RunRecord& record, const Reruns& reruns);

}  // namespace clcheck
