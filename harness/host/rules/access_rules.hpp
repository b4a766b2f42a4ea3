#pragma once

#include <span>
#include <vector>

#include "host/model/host_blocks.hpp"
#include "host/model/launch.hpp"
#include "model/program.hpp"

namespace clcheck::host {

/// Whether a rule could turn on what the kernel really does with the argument.
bool needsFootprints(const Launch& launch, std::size_t argument, const Parameter& parameter);

/// Accesses against CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY. The finding is the kernel's, at the access.
std::optional<Finding> checkAccessFlags(const Launch& launch, const KernelSignature& kernel,
                                        const Footprint& footprint);

/// A transfer, or a kernel's exact access, in a region that the host has mapped.
std::optional<Finding> checkMappedRegion(const Access& access, const Mapping& mapping);
/// The same for a launch, also where the kernel's code alone decides it.
std::vector<Finding> checkMappedArguments(const Launch& launch, const KernelSignature& kernel);

std::vector<Finding> checkAliasedImages(const Launch& launch, const KernelSignature& kernel);

/// What can be told about a mapping when it ends.
std::optional<Finding> checkUnmap(const Mapping& mapping, const HostBlocks& blocks, CallSite site);

}  // namespace clcheck::host
