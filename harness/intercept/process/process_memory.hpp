#pragma once

#include <functional>
#include <set>

#include "core/results/selector.hpp"
#include "intercept/heap/heap_hook.hpp"
#include "intercept/model/host_memory.hpp"

namespace clcheck::layer {

/// The memory of this process. It knows the heap where the allocator hook is preloaded and in charge, or from a
/// sanitizer.
class ProcessMemory : public host::HostMemory {
public:
    /// `report` hears of the checks that are lost for want of that knowledge.
    ProcessMemory(bool (*onFree)(std::uintptr_t block), std::function<void(Finding)> report);

    std::optional<host::HostBlock> blockAt(std::size_t address) override;
    std::optional<std::size_t> frameEndAbove(std::size_t address) override;
    bool isReadable(Span span) override;
    bool canWatch() override;
    void watch(std::size_t block) override;
    void unwatch(std::size_t block, bool isFreed) override;

    /// Keeps the handle of a driver's object from being given to another soon, so that its next use is seen as stale.
    void reserveHandle(const void* handle) const;
    /// Whether the driver still has the object of a handle that was reserved. False where that is not known.
    [[nodiscard]] bool isStillAllocated(const void* handle) const;

private:
    [[nodiscard]] heap::LiveBlock heapBlockAt(std::size_t address) const;
    std::optional<host::HostBlock> foreignBlockAt(std::size_t address);
    void reportLoss(const Selector& lost, const std::string& message);

    const heap::Hook* hook_;
    std::function<void(Finding)> report_;
    std::set<std::string> reportedLosses_;
};

}  // namespace clcheck::layer
