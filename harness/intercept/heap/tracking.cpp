#include "intercept/heap/tracking.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "intercept/heap/block_table.hpp"
#include "intercept/heap/glibc_chunk.hpp"

namespace clcheck::heap {
namespace {

std::atomic<bool (*)(std::uintptr_t)> onFree;
/// Whether a block is known to have been freed past the hook.
std::atomic<bool> isBypassed;

std::uintptr_t numberOf(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

void evictStale(const Block& block) {
    isBypassed.store(true, std::memory_order_relaxed);
    evictBlock(block);
}

/// Returns the block whose turn it is to go instead, if any.
Block linger(const Block& block) {
    static std::array<std::atomic<std::uintptr_t>, 4096> lingering;
    static std::atomic<std::size_t> count;
    markBlock(block.begin, Mark::Lingering);
    return blockFrom(lingering[count++ % lingering.size()].exchange(block.begin));
}

/// A pointer to the very beginning of a block speaks for it: old headers lie in the middle of newer blocks.
LiveBlock liveBlockOf(const Block& block, const Chunk& chunk, std::uintptr_t address) {
    const bool mayBeStale = isBypassed.load(std::memory_order_relaxed);
    return {block, chunk.slack, chunk.isOversized || mayBeStale, mayBeStale && address != block.begin};
}

}  // namespace

void* noted(void* pointer, std::size_t size) {
    if (pointer != nullptr) {
        // Stale entries further inside the block wait for a search that meets them: a sweep would cost every
        // allocation.
        if (const Block stale = blockFrom(numberOf(pointer)); stale.begin != 0) {
            evictStale(stale);
        }
        addBlock(numberOf(pointer), size);
    }
    return pointer;
}

void release(const Allocator& glibc, void* pointer) {
    Block block = pointer == nullptr ? Block{} : blockFrom(numberOf(pointer));
    if (block.mark == Mark::Lingering || (block.mark == Mark::Watched && onFree.load()(block.begin))) {
        return;
    }
    if (block.mark == Mark::Lingers) {
        block = linger(block);
        pointer = reinterpret_cast<void*>(block.begin);
    }
    if (block.begin != 0) {
        removeBlock(block);
    }
    glibc.release(pointer);
}

void* reallocate(const Allocator& glibc, void* pointer, std::size_t size) {
    const Block block = blockFrom(numberOf(pointer));
    if (block.mark != Mark::None) {
        void* moved = size == 0 ? nullptr : noted(glibc.allocate(size), size);
        if (moved != nullptr) {
            std::memcpy(moved, pointer, std::min(size, glibc.usableSize(pointer)));
        }
        if (moved != nullptr || size == 0) {
            release(glibc, pointer);
        }
        return moved;
    }
    if (block.begin != 0) {
        removeBlock(block);
    }
    void* moved = glibc.reallocate(pointer, size);
    if (moved == nullptr && size != 0) {
        noted(pointer, block.size);
    }
    return noted(moved, size);
}

std::size_t grantUsableSize(const Allocator& glibc, void* pointer) {
    const std::size_t size = glibc.usableSize(pointer);
    if (const Block block = blockFrom(numberOf(pointer)); block.begin != 0 && block.size != size) {
        removeBlock(block);
        addBlock(block.begin, size);
        markBlock(block.begin, block.mark);
    }
    return size;
}

LiveBlock findLiveBlock(std::uintptr_t address) {
    if (const Block block = blockFrom(address); block.begin != 0 && !isBypassed.load(std::memory_order_relaxed)) {
        if (const Chunk chunk = chunkOf(block, address); chunk.state == Chunk::State::InUse) {
            return liveBlockOf(block, chunk, address);
        }
    }
    // Live blocks do not overlap. Of two that glibc seems to have, the one that leaves more room can harm nothing.
    std::array<Block, 16> room;
    const std::span<Block> candidates = blocksAround(address, room);
    Block found;
    Chunk foundChunk{.state = Chunk::State::Freed};
    for (const Block& block : candidates) {
        const Chunk chunk = chunkOf(block, address);
        if (chunk.state == Chunk::State::Gone || (chunk.state == Chunk::State::Freed && candidates.size() > 1)) {
            evictStale(block);
        } else if (chunk.state != Chunk::State::Freed && std::pair(chunk.state, block.begin + block.size) >
                                                             std::pair(foundChunk.state, found.begin + found.size)) {
            found = block;
            foundChunk = chunk;
        }
    }
    if (candidates.size() > 1) {
        isBypassed.store(true, std::memory_order_relaxed);
    }
    return found.begin == 0 ? LiveBlock{} : liveBlockOf(found, foundChunk, address);
}

void setOnFree(bool (*callback)(std::uintptr_t)) {
    onFree = callback;
}

}  // namespace clcheck::heap
