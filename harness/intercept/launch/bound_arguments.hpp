#pragma once

#include <stdexcept>

#include "engine/checked/checked_kernel.hpp"
#include "intercept/model/launch.hpp"

namespace clcheck::layer {

/// Its message says why the launch cannot be checked.
struct UnsupportedArgument : std::runtime_error {
    using runtime_error::runtime_error;
};

/// Turns the values that the program has set into the arguments of a checked launch. Throws UnsupportedArgument.
std::vector<Argument> bindArguments(const host::Launch& launch, const KernelSignature& kernel);
/// Gives them the maps of their written bytes, and adds what those wait for to `options`.
void addWrittenMaps(std::vector<Argument>& arguments, cl_device_id device, LaunchOptions& options);
/// Whether the kernel may read bytes of which it is only assumed that they have been written.
bool mayReadUntrackedBytes(const std::vector<Argument>& arguments, const KernelSignature& kernel);

}  // namespace clcheck::layer
