#pragma once

#include "engine/replay/launchers.hpp"
#include "engine/rounding/judge.hpp"

namespace clcheck {

// Further passes, for an output that is wrong when nothing says why, and for checkpoints. They add nothing to the
// record.

/// Empty where it could crash or run out of time.
PassOutputs rerunUnoptimised(const ReplayContext& context);

/// Runs both passes in step, and names the first launch after which their buffers differ. Empty if there is none, or
/// only one launch. Throws cl::Error.
std::string firstDifferingLaunch(const ReplayContext& context, Judge& judge);

using LaunchWatcher = std::function<void(std::size_t launch, const DeviceMemory& memory)>;

/// Shows the memory after each launch. Throws cl::Error.
void rerunWatched(const ReplayContext& context, bool isPlain, const LaunchWatcher& watch);

}  // namespace clcheck
