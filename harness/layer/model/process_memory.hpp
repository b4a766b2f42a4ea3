#pragma once

#include "heap/heap_hook.hpp"
#include "host/model/host_memory.hpp"

namespace clcheck::layer {

/// The memory of this process. It knows the heap only where the allocator hook is preloaded and in charge.
class ProcessMemory : public host::HostMemory {
public:
    explicit ProcessMemory(bool (*onFree)(std::uintptr_t block));

    std::optional<host::HostBlock> blockAt(std::size_t address) override;
    std::optional<std::size_t> frameEndAbove(std::size_t address) override;
    bool isReadable(host::Span span) override;
    void watch(std::size_t block) override;
    void unwatch(std::size_t block, bool isFreed) override;

    /// Keeps the handle of a driver's object from being given to another soon, so that its next use is seen as stale.
    void reserveHandle(const void* handle) const;
    /// Whether the driver still has the object of a handle that was reserved. False where that is not known.
    [[nodiscard]] bool isStillAllocated(const void* handle) const;

private:
    [[nodiscard]] heap::Block heapBlockAt(std::size_t address) const;

    const heap::Hook* hook_;
};

}  // namespace clcheck::layer
