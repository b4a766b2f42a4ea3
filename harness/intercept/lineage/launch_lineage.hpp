#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/launch/launch.hpp"

namespace clcheck::layer {

/// Before any kernel runs, and only if lineages are kept. With `isUsable`, the kernel is checked and its arguments fit
/// its parameters.
void addLaunchToLineage(Call& call, const Launch& launch, bool isUsable);

}  // namespace clcheck::layer
