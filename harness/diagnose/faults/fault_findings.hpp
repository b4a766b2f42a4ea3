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

/// Of the work-item with this number in the launch.
WorkItem globalIdOf(const LaunchSizes& launch, std::uint64_t number);
/// The low bits as a value of the type. Floats were recorded as the bits of a float or a double.
std::string recordedValueText(std::uint64_t bits, const std::string& typeName);

DecodedFaults decodeFaults(std::span<const std::uint64_t> log, std::size_t stripes, const CheckedSource& source,
                           const LaunchSizes& launch);

}  // namespace clcheck
