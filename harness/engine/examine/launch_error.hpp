#pragma once

#include <optional>
#include <string>

#include "cases/read/workload.hpp"
#include "driver/devices/device_list.hpp"
#include "intercept/failures/status_codes.hpp"

namespace clcheck {

struct LaunchFacts {
    const LaunchSpec& spec;
    const BoundLaunch& launch;
    const DeviceInfo& device;
};

/// Launches that the specification forbids, and that some drivers answer with garbage or a crash.
std::optional<Finding> findForbiddenLaunch(const LaunchFacts& facts);

/// The `launch-error` for a call that failed, with the cause where the numbers show it.
Finding explainLaunchError(const LaunchFacts& facts, const std::string& call, int status);

}  // namespace clcheck
