#pragma once

#include <stdexcept>

#include "engine/checked/checked_kernel.hpp"
#include "intercept/model/launch.hpp"
#include "intercept/objects/buffer_record.hpp"

namespace clcheck::layer {

/// Its message says why the launch cannot be checked.
struct UnsupportedArgument : std::runtime_error {
    using runtime_error::runtime_error;
};

/// By argument; null for one whose initialisation is not tracked.
using BufferRecords = std::vector<std::shared_ptr<BufferRecord>>;

/// Turns the values that the program has set into the arguments of a checked launch. Throws UnsupportedArgument.
std::vector<Argument> bindArguments(const host::Launch& launch, const KernelSignature& kernel);
BufferRecords recordsOf(const host::Launch& launch);
/// Gives the arguments the maps of their written bytes, and adds what those wait for to `options`. If `isNeeded` is
/// given, only those get one for which it holds.
void addWrittenMaps(std::vector<Argument>& arguments, const BufferRecords& records, cl_device_id device,
                    LaunchOptions& options, const std::vector<bool>& isNeeded = {});
/// Whether the kernel may read bytes of which it is only assumed that they have been written.
bool mayReadUntrackedBytes(const host::Launch& launch, const BufferRecords& records, const KernelSignature& kernel);

}  // namespace clcheck::layer
