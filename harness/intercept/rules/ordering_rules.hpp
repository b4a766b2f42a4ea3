#pragma once

#include <optional>

#include "intercept/model/host_blocks.hpp"

namespace clcheck::host {

/// Two accesses, one of them a write, that nothing ordered when the second was enqueued.
struct Conflicts {
    std::shared_ptr<Storage> storage;
    AccessPointer first;
    AccessPointer second;
    bool wasBlocked = false;
};

/// The states of both must be known.
std::optional<Finding> checkConflicts(const Conflicts& conflicts);

/// The same fault in the host's memory. `second` is being enqueued.
std::optional<Finding> checkTransferOrder(const Transfer& first, const Transfer& second);

}  // namespace clcheck::host
