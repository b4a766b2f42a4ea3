#pragma once

#include "layer/launch/checked_launch.hpp"

namespace clcheck::layer {

/// As CheckedKernel::enqueue. Where the checked kernel has not earned trust yet, and always under --exact, it is only
/// rehearsed on copies. If it finds no fault, the program's own kernel then runs on the program's own memory, exactly
/// as it would alone, and the two results are compared.
PendingLaunch enqueueVerified(const Launch& launch, const std::vector<Argument>& arguments,
                              const LaunchOptions& options);

}  // namespace clcheck::layer
