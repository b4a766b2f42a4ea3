#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/data/region.hpp"
#include "intercept/model/call_site.hpp"

namespace clcheck::host {

inline std::size_t addressOf(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

/// A piece of the host's memory whose extent is known.
struct HostBlock {
    enum class Origin { Heap, Static, Mapping, SharedVirtual, StackFrame };

    Origin origin = Origin::Heap;
    Span span;
    std::string symbol;  ///< Of a static object.
    CallSite created;    ///< Of a mapping, or of shared virtual memory.
    /// An overrun of up to so many bytes harms nothing, or is a sanitizer's to stop, so no call is cut for it.
    std::size_t slack = 0;
    bool mayOwnSlack = false;  ///< Those bytes may be part of the block.
};

/// What the model asks of the process around it.
class HostMemory {
public:
    virtual ~HostMemory() = default;

    /// The heap block or static object that holds the address, if one is known to.
    [[nodiscard]] virtual std::optional<HostBlock> blockAt(std::size_t address) = 0;
    /// Where the frame ends that holds the address, if that is one of the current call's stack.
    [[nodiscard]] virtual std::optional<std::size_t> frameEndAbove(std::size_t address) = 0;
    [[nodiscard]] virtual bool isReadable(Span span) = 0;
    /// Whether the model can be told when a heap block is freed. Ask only when that matters.
    [[nodiscard]] virtual bool canWatch() { return true; }
    /// From now on, the model is told when the program frees the heap block that begins here, and keeps it.
    virtual void watch(std::size_t block) = 0;
    /// Frees the block, if the program has asked for that in the meantime.
    virtual void unwatch(std::size_t block, bool isFreed) = 0;
};

/// A heap block that the driver may use. It is really freed only when nothing holds this any more.
struct WatchedBlock {
    Span span;
    std::optional<CallSite> freed;
};

}  // namespace clcheck::host
