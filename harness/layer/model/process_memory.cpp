#include "layer/model/process_memory.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "layer/model/call_stack.hpp"
#include "layer/model/loaded_modules.hpp"

namespace clcheck::layer {
namespace {

/// A program with an allocator of its own does not come through the hook.
bool isInCharge(const heap::Hook& hook) {
    void* volatile probe = std::malloc(1);
    const std::size_t address = host::addressOf(probe);
    const bool isSeen = hook.find(address).begin == address;
    std::free(probe);
    return isSeen && hook.find(address).size != 1;
}

}  // namespace

ProcessMemory::ProcessMemory(bool (*onFree)(std::uintptr_t))
    : hook_(static_cast<const heap::Hook*>(dlsym(RTLD_DEFAULT, heap::hookSymbol))) {
    if (hook_ != nullptr && isInCharge(*hook_)) {
        hook_->setOnFree(onFree);
    } else {
        hook_ = nullptr;
    }
}

heap::Block ProcessMemory::heapBlockAt(std::size_t address) const {
    return hook_ == nullptr ? heap::Block{} : hook_->find(address);
}

std::optional<host::HostBlock> ProcessMemory::blockAt(std::size_t address) {
    const heap::Block block = heapBlockAt(address);
    if (block.begin == 0 || block.mark == heap::Mark::Lingering) {
        return staticObjectAt(address);
    }
    return host::HostBlock{.span = {block.begin, block.begin + block.size}};
}

std::optional<std::size_t> ProcessMemory::frameEndAbove(std::size_t address) {
    return endOfCallersFrame(address);
}

bool ProcessMemory::isReadable(host::Span span) {
    const std::size_t first = span.begin - span.begin % getpagesize();
    return msync(reinterpret_cast<void*>(first), span.end - first, MS_ASYNC) == 0;
}

void ProcessMemory::watch(std::size_t block) {
    hook_->mark(block, heap::Mark::Watched);
}

void ProcessMemory::unwatch(std::size_t block, bool isFreed) {
    hook_->mark(block, heap::Mark::None);
    if (isFreed) {
        std::free(reinterpret_cast<void*>(block));
    }
}

void ProcessMemory::reserveHandle(const void* handle) const {
    // A larger block is a pool of the driver's.
    constexpr std::size_t largestObject = 8 << 10;
    const heap::Block block = heapBlockAt(host::addressOf(handle));
    if (block.begin != 0 && block.size <= largestObject && block.mark == heap::Mark::None) {
        hook_->mark(block.begin, heap::Mark::Lingers);
    }
}

bool ProcessMemory::isStillAllocated(const void* handle) const {
    return heapBlockAt(host::addressOf(handle)).mark == heap::Mark::Lingers;
}

}  // namespace clcheck::layer
