#pragma once

#include "engine/replay/replay.hpp"
#include "tools/run/job.hpp"

namespace clcheck {

/// Writes the buffers that have `save`, and all outputs if the settings name a folder. Throws Error.
void saveOutputs(const Job& job, const RunSettings& settings, const Recording& recording, const PassOutputs& outputs);

}  // namespace clcheck
