#pragma once

#include "layer/capture/capture_snapshot.hpp"
#include "layer/launch/kernel_twin.hpp"

namespace clcheck::layer {

/// Whether the launch needs a snapshot.
bool mayBeCaptured(const KernelTwin& twin, std::uint64_t number);

/// Saves the launch as a case if the user named it, or else if it is the kernel's first faulty one.
void captureIfWanted(const KernelTwin& twin, std::uint64_t number, const std::vector<Finding>& findings,
                     const Snapshot& snapshot);

}  // namespace clcheck::layer
