#pragma once

#include <span>

#include "intercept/heap/heap_hook.hpp"

// The sizes of the blocks that were seen to be allocated and not to be freed, by address. It takes no lock and no
// memory from the heap.

namespace clcheck::heap {

void addBlock(std::uintptr_t begin, std::size_t size);
/// The block that begins exactly here.
Block blockFrom(std::uintptr_t begin);
void removeBlock(const Block& block);
/// Removes the block unless another thread has changed its entry since it was read.
void evictBlock(const Block& block);
/// Those that hold the address, as far as they fit into `room`. All but one are stale.
std::span<Block> blocksAround(std::uintptr_t address, std::span<Block> room);
void markBlock(std::uintptr_t begin, Mark mark);

}  // namespace clcheck::heap
