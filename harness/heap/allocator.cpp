// Preloaded into the program, this passes every allocation on to the allocator that it would have reached anyway. Only
// if that is glibc's does it note the blocks: a sanitizer or another allocator has ways in that go past these
// functions. It uses nothing of the C++ library, which a C program has not loaded.

#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "heap/block_table.hpp"

namespace clcheck::heap {
namespace {

struct Allocator {
    decltype(&malloc) allocate;
    decltype(&calloc) allocateZeroed;
    decltype(&realloc) reallocate;
    decltype(&free) release;
    decltype(&memalign) allocateAligned;
    decltype(&aligned_alloc) allocateAlignedC11;
    decltype(&posix_memalign) allocateAlignedPosix;
    decltype(&malloc_usable_size) usableSize;
    bool isGlibc;
};

Allocator nextAllocator;
std::atomic<bool (*)(std::uintptr_t)> onFree;

template <typename Function>
void findNext(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

/// Null while it is being looked up, which may itself allocate. That is over before the process has a second thread.
const Allocator* next() {
    static std::atomic<bool> isLookedUp;
    static std::atomic<bool> isReady;
    if (!isReady.load(std::memory_order_acquire) && !isLookedUp.exchange(true)) {
        findNext(nextAllocator.allocate, "malloc");
        findNext(nextAllocator.allocateZeroed, "calloc");
        findNext(nextAllocator.reallocate, "realloc");
        findNext(nextAllocator.release, "free");
        findNext(nextAllocator.allocateAligned, "memalign");
        findNext(nextAllocator.allocateAlignedC11, "aligned_alloc");
        findNext(nextAllocator.allocateAlignedPosix, "posix_memalign");
        findNext(nextAllocator.usableSize, "malloc_usable_size");
        // Some allocators define glibc's own names too.
        Dl_info allocator{};
        Dl_info glibc{};
        nextAllocator.isGlibc = dladdr(reinterpret_cast<void*>(nextAllocator.allocate), &allocator) != 0 &&
                                dladdr(dlsym(RTLD_NEXT, "gnu_get_libc_version"), &glibc) != 0 &&
                                allocator.dli_fbase == glibc.dli_fbase;
        isReady = true;
    }
    return isReady.load(std::memory_order_acquire) ? &nextAllocator : nullptr;
}

alignas(std::max_align_t) std::array<std::byte, 4096> earlyMemory;

void* allocateEarly(std::size_t size) {
    static std::size_t used;
    const std::size_t begin = used;
    used += (size / alignof(std::max_align_t) + 1) * alignof(std::max_align_t);
    return used <= earlyMemory.size() ? &earlyMemory[begin] : nullptr;
}

std::uintptr_t numberOf(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

void* noted(void* pointer, std::size_t size) {
    if (pointer != nullptr && nextAllocator.isGlibc) {
        addBlock(numberOf(pointer), size);
    }
    return pointer;
}

/// Returns the block whose turn it is to go instead, if any.
Block linger(const Block& block) {
    static std::array<std::atomic<std::uintptr_t>, 4096> lingering;
    static std::atomic<std::size_t> count;
    markBlock(block.begin, Mark::Lingering);
    return blockFrom(lingering[count++ % lingering.size()].exchange(block.begin));
}

void release(void* pointer) {
    Block block = blockFrom(numberOf(pointer));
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
    if (numberOf(pointer) - numberOf(earlyMemory.data()) >= earlyMemory.size() && next() != nullptr) {
        next()->release(pointer);
    }
}

void* reallocate(void* pointer, std::size_t size) {
    const Block block = blockFrom(numberOf(pointer));
    if (block.mark != Mark::None) {
        void* moved = size == 0 ? nullptr : malloc(size);
        if (moved != nullptr) {
            std::memcpy(moved, pointer, std::min(size, block.size));
        }
        if (moved != nullptr || size == 0) {
            release(pointer);
        }
        return moved;
    }
    if (block.begin != 0) {
        removeBlock(block);
    }
    void* moved = next() == nullptr ? nullptr : next()->reallocate(pointer, size);
    if (moved == nullptr && size != 0) {
        noted(pointer, block.size);
    }
    return noted(moved, size);
}

}  // namespace
}  // namespace clcheck::heap

using clcheck::heap::next;
using clcheck::heap::noted;

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): the C library's.
extern "C" {

void* malloc(std::size_t size) noexcept {
    return next() == nullptr ? clcheck::heap::allocateEarly(size) : noted(next()->allocate(size), size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return next() == nullptr ? clcheck::heap::allocateEarly(count * size)
                             : noted(next()->allocateZeroed(count, size), count * size);
}

void* realloc(void* pointer, std::size_t size) noexcept {
    return clcheck::heap::reallocate(pointer, size);
}

void free(void* pointer) noexcept {
    if (pointer != nullptr) {
        clcheck::heap::release(pointer);
    }
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return noted(next()->allocateAligned(alignment, size), size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return noted(next()->allocateAlignedC11(alignment, size), size);
}

int posix_memalign(void** pointer, std::size_t alignment, std::size_t size) noexcept {
    const int failure = next()->allocateAlignedPosix(pointer, alignment, size);
    noted(failure == 0 ? *pointer : nullptr, size);
    return failure;
}

/// A program that asks may use all of it.
std::size_t malloc_usable_size(void* pointer) noexcept {
    using namespace clcheck::heap;
    const std::size_t size = next()->usableSize(pointer);
    if (const Block block = blockFrom(numberOf(pointer)); block.begin != 0) {
        removeBlock(block);
        addBlock(block.begin, size);
        markBlock(block.begin, block.mark);
    }
    return size;
}

extern const clcheck::heap::Hook clcheckHeapHook;
const clcheck::heap::Hook clcheckHeapHook{clcheck::heap::findBlock, clcheck::heap::markBlock,
                                          [](bool (*callback)(std::uintptr_t)) { clcheck::heap::onFree = callback; }};
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
