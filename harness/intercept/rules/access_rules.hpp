#pragma once

#include <span>
#include <vector>

#include "core/protocol/program.hpp"
#include "intercept/model/host_blocks.hpp"
#include "intercept/model/launch.hpp"

namespace clcheck::host {

/// Whether a rule could turn on what the kernel really does with the argument.
bool needsFootprints(const Launch& launch, std::size_t argument, const Parameter& parameter);

/// Accesses against CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY. The finding is the kernel's, at the access.
std::optional<Finding> checkAccessFlags(const Launch& launch, const KernelSignature& kernel,
                                        const Footprint& footprint);

/// A transfer, or a kernel's exact access, in a region that the host has mapped.
std::optional<Finding> checkMappedRegion(const Access& access, const Mapping& mapping);
/// For an access that is not known to lie in the mapped region.
std::optional<Finding> checkMappedObject(const Access& access, const Memory& memory, const Mapping& mapping);
/// `access` is that of another map.
std::optional<Finding> checkOverlappingMaps(const Access& access, const Mapping& mapping);
/// Both for a launch, also where the kernel's code alone decides it.
std::vector<Finding> checkMappedArguments(const Launch& launch, const KernelSignature& kernel);

/// Arguments that share memory in a way that OpenCL leaves undefined.
std::vector<Finding> checkAliasedArguments(const Launch& launch, const KernelSignature& kernel);
/// For two objects of one command, of which it writes one, and whose host addresses overlap.
std::optional<Finding> checkAliasedHostPointers(const Command& command, const Memory& one, const Memory& other);

/// What can be told about a mapping when it ends.
std::optional<Finding> checkUnmap(const Mapping& mapping, const HostBlocks& blocks, CallSite site);

}  // namespace clcheck::host
