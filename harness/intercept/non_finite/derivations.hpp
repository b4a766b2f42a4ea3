#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/launch/launch.hpp"

// Gives each storage that a command changes its next version. Both come before the driver gets the command.
namespace clcheck::layer {

/// With `isUsable`, the kernel is checked and its arguments fit its parameters.
void deriveByLaunch(Call& call, const Launch& launch, bool isUsable);
void deriveByCommand(Call& call);

}  // namespace clcheck::layer
