#pragma once

#include "heap/heap_hook.hpp"

// The sizes of the live blocks, by address. It takes no lock and no memory from the heap.

namespace clcheck::heap {

void addBlock(std::uintptr_t begin, std::size_t size);
/// The block that begins exactly here.
Block blockFrom(std::uintptr_t begin);
void removeBlock(const Block& block);
Block findBlock(std::uintptr_t address);
void markBlock(std::uintptr_t begin, Mark mark);

}  // namespace clcheck::heap
