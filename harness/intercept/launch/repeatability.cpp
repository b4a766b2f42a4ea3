#include "intercept/launch/repeatability.hpp"

#include <algorithm>

namespace clcheck::layer {
namespace {

/// Fine-grained memory, or any of the system's.
bool isFinelyShared(const host::LaunchArgument& argument) {
    return argument.memory ? argument.memory->storage->isFineGrained
                           : argument.value && argument.value->setPointer != nullptr && argument.value->number() != 0;
}

/// A stored pointer leads to the original, so the kernel must only read through it, and never what it has written.
bool mayMissStandIns(const KernelSignature& kernel, const host::Launch& launch, bool hasBlocks) {
    for (std::size_t index = 0; index < std::min(launch.arguments.size(), kernel.parameters.size()); ++index) {
        // Without blocks, it is the address of a buffer that was stored.
        if (kernel.parameters[index].isWritten && kernel.parameters[index].kind == ParameterKind::Buffer &&
            (launch.arguments[index].isAddressed() || !hasBlocks)) {
            return true;
        }
    }
    return kernel.effects.writesThroughStoredAddresses;
}

}  // namespace

bool sharesMemoryWithHost(const host::Launch& launch) {
    return std::ranges::any_of(launch.arguments, [](const host::LaunchArgument& argument) {
        return isFinelyShared(argument) || !argument.mappings.empty() ||
               (argument.memory &&
                (argument.memory->storage->hostAddress != 0 || (argument.memory->flags & CL_MEM_ALLOC_HOST_PTR) != 0));
    });
}

bool reachesBlocks(const std::vector<AddressedMemory>& reached) {
    return std::ranges::count(reached, Addressed::Blocks, &AddressedMemory::kind) != 0;
}

Repeatability repeatabilityOf(const host::Launch& launch, const KernelSignature& kernel,
                              const std::vector<AddressedMemory>& reached) {
    const bool isShared = reachesBlocks(reached) || std::ranges::any_of(launch.arguments, isFinelyShared);
    if (kernel.effects.pollsMemory && (isShared || sharesMemoryWithHost(launch) || launch.mayBeUnordered)) {
        return {"it may wait for the host or another command to write its memory", true};
    }
    if (kernel.usesAtomics && isShared) {
        return {"its atomics may meet those of the host"};
    }
    if (std::ranges::any_of(reached, [](const AddressedMemory& memory) {
            return memory.kind == Addressed::Variable && memory.mayChange;
        })) {
        return {"it changes the program's variables"};
    }
    if ((kernel.effects.followsStoredAddresses || reachesBlocks(reached)) &&
        mayMissStandIns(kernel, launch, reachesBlocks(reached))) {
        return {"it makes pointers from data, and those would lead out of the copies"};
    }
    return {};
}

}  // namespace clcheck::layer
