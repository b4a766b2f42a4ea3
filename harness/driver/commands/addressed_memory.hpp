#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/protocol/request.hpp"
#include "core/protocol/shared_block.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// Memory that a launch knows by its address and that is no buffer: shared virtual memory, or a program's variable.
struct AddressedMemory {
    Addressed kind = Addressed::AtStart;
    std::size_t address = 0;  ///< Of the whole block.
    std::size_t size = 0;
    std::size_t start = 0;  ///< How far into it the argument points.
    /// Sets it as a kernel's argument, and keeps alive what that needs.
    std::function<cl_int(cl_kernel, cl_uint)> bind;
    std::shared_ptr<const std::vector<SharedBlock>> blocks;  ///< For Addressed::Blocks.
    bool mayChange = false;  ///< In this launch. An argument of the kernel has its parameter to say that.
};

/// The argument by which a checked kernel knows the blocks that stored pointers can lead to. `grant` is given each
/// kernel that takes it.
AddressedMemory tableOfBlocks(const cl::Context& context, std::vector<SharedBlock> blocks,
                              std::function<void(cl_kernel)> grant = {});

}  // namespace clcheck
