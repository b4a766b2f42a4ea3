#pragma once

#include <span>

#include "core/protocol/checked_source.hpp"
#include "diagnose/faults/launch_sizes.hpp"
#include "diagnose/faults/unwritten_copy.hpp"

namespace clcheck {

struct DecodedFaults {
    std::vector<Finding> findings;  ///< In the order of the source.
    bool wereMadeHarmless = false;  ///< Without the checks, one of them could have crashed or hung the kernel.
    std::vector<UnwrittenCopy> unwrittenCopies;
};

DecodedFaults decodeFaults(std::span<const std::uint64_t> log, std::size_t stripes, const CheckedSource& source,
                           const LaunchSizes& launch);

}  // namespace clcheck
