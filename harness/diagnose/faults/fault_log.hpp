#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace clcheck {

/// All faults of one slot, with the values of the lowest work-item.
struct FaultRecord {
    std::size_t slot = 0;
    std::uint64_t count = 0;
    std::uint32_t workItem = 0;  ///< Counted through the launch, the first dimension fastest.
    std::array<std::uint64_t, 3> values{};
};

/// Merges the stripes of a log, as runtime/layout.h describes it. Slots without a fault are left out.
std::vector<FaultRecord> readFaultLog(std::span<const std::uint64_t> log, std::size_t stripes, std::size_t slots);

}  // namespace clcheck
