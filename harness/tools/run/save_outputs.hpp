#pragma once

#include "engine/replay/launcher.hpp"

namespace clcheck {

/// Writes the buffers that have `save`, and all outputs if the settings name a folder. Throws Error.
void saveOutputs(const Job& job, const RunSettings& settings, const Workload& workload, const PassOutputs& outputs);

}  // namespace clcheck
