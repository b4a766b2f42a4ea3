#pragma once

#include <span>
#include <vector>

#include "core/data/region.hpp"
#include "core/protocol/range.hpp"

namespace clcheck::proof {

struct ArgumentFacts {
    std::span<const std::byte> bytes;  ///< Of a value.
    Triple extent{0, 1, 1};            ///< An image's sides, or the size of a buffer or of local memory.
    unsigned storage = 0;              ///< The first argument whose memory overlaps this one's, or its own index.
    std::size_t offsetInStorage = 0;
    bool isPartlyWritten = false;
    bool wantsFootprint = false;

    [[nodiscard]] std::size_t size() const { return extent[0] * extent[1] * extent[2]; }
};

/// All that a proof may rest on.
struct LaunchFacts {
    Range range;
    bool dependsOnGroupSize = true;
    std::vector<ArgumentFacts> arguments;
};

}  // namespace clcheck::proof
