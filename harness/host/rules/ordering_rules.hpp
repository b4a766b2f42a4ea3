#pragma once

#include <optional>

#include "host/model/host_blocks.hpp"

namespace clcheck::host {

/// Two accesses, one of them a write, that nothing ordered when the second was enqueued.
struct Rivals {
    std::shared_ptr<Storage> storage;
    AccessPointer first;
    AccessPointer second;
    bool wasGated = false;
};

/// The states of both must be known.
std::optional<Finding> checkRivals(const Rivals& rivals);

/// The same fault in the host's memory. `second` is being enqueued.
std::optional<Finding> checkTransferOrder(const Transfer& first, const Transfer& second);

}  // namespace clcheck::host
