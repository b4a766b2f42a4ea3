#pragma once

#include "intercept/heap/heap_hook.hpp"

// Follows the blocks of glibc's allocator. A program can also reach that past the hook, by looking it up in the C
// library or from a plug-in that is bound with RTLD_DEEPBIND, so no entry is believed without asking glibc.

namespace clcheck::heap {

struct Allocator {
    void* (*allocate)(std::size_t size);
    void* (*reallocate)(void* pointer, std::size_t size);
    void (*release)(void* pointer);
    std::size_t (*usableSize)(void* pointer);
};

/// Returns the pointer, which is what the allocator has just given, or null.
void* noted(void* pointer, std::size_t size);
void release(const Allocator& glibc, void* pointer);
void* reallocate(const Allocator& glibc, void* pointer, std::size_t size);
/// A program that asks may use all of it.
std::size_t grantUsableSize(const Allocator& glibc, void* pointer);

LiveBlock findLiveBlock(std::uintptr_t address);
void setOnFree(bool (*callback)(std::uintptr_t begin));

}  // namespace clcheck::heap
