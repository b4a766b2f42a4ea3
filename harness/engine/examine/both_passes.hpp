#pragma once

#include "engine/replay/launchers.hpp"

namespace clcheck {

struct LaunchOutputs {
    PassOutputs checked;
    std::optional<PassOutputs> plain;  ///< Empty when the kernel as it ships was not safe to run.
};

/// Replays with checks, whose findings go into the record, and then plain. Empty after a `launch-error`.
std::optional<LaunchOutputs> runBothPasses(const ReplayContext& context);

}  // namespace clcheck
