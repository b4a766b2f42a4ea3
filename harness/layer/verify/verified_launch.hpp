#pragma once

#include "layer/launch/checked_launch.hpp"

namespace clcheck::layer {

/// Whether the program gets the plain kernel's result in every launch.
bool needsPlainResult(const KernelTwin& twin);

/// As CheckedKernel::enqueue. Where the checked kernel has not earned trust yet, and always under --exact, it is only
/// rehearsed on copies. If it finds no fault, the program's own kernel then runs on the program's own memory, exactly
/// as it would alone, and the two results are compared. `form` is set when the launch is due for that.
PendingLaunch enqueueVerified(const Launch& launch, const std::vector<Argument>& arguments,
                              const LaunchOptions& options, VerificationPlan::Form* form);

}  // namespace clcheck::layer
