#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/protocol/shared_block.hpp"
#include "intercept/hooks/intercept.hpp"

namespace clcheck::layer {

/// A block of shared virtual memory, or of Intel's unified shared memory.
struct Allocation {
    SharedBlock block;
    cl_context context = nullptr;
    bool isCoarse = false;  ///< The host must map it to use it.
    bool isUnified = false;
    bool isOnDevice = false;  ///< Unified memory that the host cannot use.
};

/// The program's blocks. The latest that it has freed are held back from the driver, so that nothing else gets their
/// addresses, and a pointer that still leads there is known for stale.
class Allocations {
public:
    void add(const Allocation& allocation);
    /// The block that holds the address, or else ends at it.
    [[nodiscard]] std::optional<Allocation> find(const void* pointer) const;
    [[nodiscard]] std::vector<SharedBlock> blocksOf(cl_context context) const;

    /// The driver frees it.
    void forget(const void* pointer);
    /// The program frees it at `site`, and `release` is how the driver is told, now or later.
    void holdBack(const void* pointer, const std::string* site, std::function<void()> release);
    /// Lets the driver have all that is held back in the context. False if there was nothing.
    bool releaseHeld(cl_context context);

private:
    struct Held {
        Allocation allocation;
        std::function<void()> release;
    };

    /// `isDue` is asked under the lock, and the driver is called without it.
    bool releaseHeldIf(const std::function<bool(const Allocation&)>& isDue);

    mutable std::mutex mutex_;
    std::map<std::uint64_t, Allocation> byAddress_;
    std::deque<Held> held_;
    std::uint64_t heldBytes_ = 0;
};

inline Allocations& allocations() {
    return processWide<Allocations>();
}

}  // namespace clcheck::layer
