#pragma once

#include <algorithm>

#include "engine/recording/recording.hpp"

namespace clcheck {

/// Whether a write or a copy, and not a launch, is the last to change the buffer.
inline bool isTransferredAfterLaunches(const Recording& recording, std::size_t buffer) {
    const auto& writers = recording.buffers[buffer].writers;
    return std::ranges::any_of(recording.transfers, [&](const Transfer& transfer) {
        return transfer.buffer == buffer && transfer.direction != Transfer::Direction::Read &&
               (writers.empty() || transfer.launchesBefore > writers.back());
    });
}

}  // namespace clcheck
