#pragma once

#include <optional>
#include <string_view>

#include "intercept/model/host_blocks.hpp"

namespace clcheck::host {

struct Overrun {
    Finding finding;
    std::size_t room = 0;  ///< The bytes that the call may still use from the pointer on.
    /// Otherwise the extent is a guess: the finding is a warning, and the call must go on as it is.
    bool isCertain = true;
};

/// For a call that would use `size` bytes from `address` on.
std::optional<Overrun> checkExtent(const HostBlocks& blocks, std::size_t address, std::size_t size,
                                   std::string_view function, CallSite site);

/// Whether the source still holds what it did. `wait` is the call that ends the transfer, or that overwrites it.
std::optional<Finding> checkSourceUnchanged(const Transfer& transfer, const HostBlocks& blocks, CallSite wait);

/// For a block of shared virtual memory.
Finding sharedFreedInUse(const Storage& block, std::string_view function, CallSite site);
/// The block of the transfer has just been freed.
Finding freedInTransfer(const Transfer& transfer);
/// The block behind CL_MEM_USE_HOST_PTR has been freed. Without a `user`, commands were outstanding then.
Finding freedUnderBuffer(const Storage& storage, const Command* user);

/// For a transfer that is outstanding when the program ends.
std::optional<Finding> checkAwaited(const Transfer& transfer);

/// For memory that is left when the program ends.
std::optional<Finding> checkLaunchAwaited(const Storage& storage);

/// The host has touched the read's target by the time of `seenAt`.
Finding usedBeforeWait(const Command& command, CallSite seenAt);

}  // namespace clcheck::host
