#pragma once

#include "driver/devices/device_list.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

/// Launches that the specification forbids, and that some drivers answer with garbage or a crash.
std::optional<Finding> findForbiddenLaunch(const RecordedLaunch& launch, const DeviceInfo& device);

/// The `launch-error` for a call that failed, with the cause where the numbers show it.
Finding explainLaunchError(const RecordedLaunch& launch, const DeviceInfo& device, const std::string& call, int status);

}  // namespace clcheck
