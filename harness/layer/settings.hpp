#pragma once

#include <vector>

#include "exec/launch_filter.hpp"
#include "exec/session.hpp"
#include "suppress/suppression.hpp"

namespace clcheck::layer {

struct Settings {
    Session session;
    KernelFilter kernels;
    LaunchNumbers launches;
    LaunchNumbers captureLaunches;
    std::vector<Suppression> suppressions;
};

/// Reads the settings and tells `exec` that the layer has loaded. False when no `exec` is waiting for this process.
bool joinSession();

const Settings& settings();

}  // namespace clcheck::layer
