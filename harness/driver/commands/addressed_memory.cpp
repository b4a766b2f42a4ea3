#include "driver/commands/addressed_memory.hpp"

#include <algorithm>

#include "runtime/shared_blocks.h"

namespace clcheck {

AddressedMemory tableOfBlocks(const cl::Context& context, std::vector<SharedBlock> blocks,
                              std::function<void(cl_kernel)> grant) {
    constexpr std::size_t strictestAlignment = 128;
    std::ranges::sort(blocks, {}, &SharedBlock::address);
    std::vector<cl_ulong> words{blocks.size()};
    std::size_t end = 0;
    for (SharedBlock& block : blocks) {
        if (block.freed == nullptr) {
            // An offset is then aligned just as its address is.
            block.place = end + (block.address - end) % strictestAlignment;
            end = block.place + block.size;
        }
        words.insert(words.end(), {block.address, block.size, block.freed == nullptr ? block.place : CLC_FREED_BLOCK});
    }
    const cl::Buffer table(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, words.size() * sizeof(cl_ulong),
                           words.data());
    const auto bind = [table, grant = std::move(grant)](cl_kernel kernel, cl_uint index) {
        if (grant) {
            grant(kernel);
        }
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &table());
    };
    return {.kind = Addressed::Blocks,
            .size = end,
            .bind = bind,
            .blocks = std::make_shared<const std::vector<SharedBlock>>(std::move(blocks)),
            .mayChange = true};
}

}  // namespace clcheck
