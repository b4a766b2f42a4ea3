#pragma once

#include <string>

#include "engine/checked/checked_kernel.hpp"
#include "intercept/model/launch.hpp"

namespace clcheck::layer {

/// Whether the checked kernel can run on stand-ins, and leave the real work to the plain one.
struct Repeatability {
    std::string obstacle;        ///< Why not.
    bool mayMeetOthers = false;  ///< It may wait for, or talk to, the host or another command while it runs.
};

Repeatability repeatabilityOf(const host::Launch& launch, const KernelSignature& kernel,
                              const std::vector<AddressedMemory>& reached);

/// Whether the host can write one of the arguments without a command.
bool sharesMemoryWithHost(const host::Launch& launch);

/// Whether it may follow stored pointers into shared memory.
bool reachesBlocks(const std::vector<AddressedMemory>& reached);

}  // namespace clcheck::layer
