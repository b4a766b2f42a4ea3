#pragma once

#include "engine/replay/launchers.hpp"

namespace clcheck {

struct LaunchOutputs {
    PassOutputs checked;
    std::optional<PassOutputs> plain;  ///< Empty when the kernel as it ships was not safe to run.
};

/// Replays with checks, whose findings go into the record, and then plain. Empty after a `launch-error`.
/// With `kept`, a launcher on the same context, the checked builds serve further recordings too.
std::optional<LaunchOutputs> runBothPasses(const ReplayContext& context, CheckedLauncher* kept = nullptr);

}  // namespace clcheck
