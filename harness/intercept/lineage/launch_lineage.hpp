#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/launch/launch.hpp"
#include "intercept/lineage/lineage.hpp"

namespace clcheck::layer {

/// Lives as long as the process, and holds no object of the driver's.
std::shared_ptr<const LaunchedKernel> launchedKernelOf(const WatchedKernel& watched);

/// Before any kernel runs, and only if lineages are kept. With `isUsable`, the kernel is checked and its arguments fit
/// its parameters.
void addLaunchToLineage(Call& call, const Launch& launch, bool isUsable);

}  // namespace clcheck::layer
