#pragma once

#include "core/data/region.hpp"
#include "core/results/finding.hpp"

namespace clcheck {

/// What one site of a launch really read, or really wrote, through one argument. What several sites touch is listed
/// for at least one of them.
struct TouchedMemory {
    std::size_t argument = 0;
    bool isWrite = false;
    std::vector<Span> spans;  ///< Of bytes, or of pixels with x fastest. In order, and apart from each other.
    Location location;
};

}  // namespace clcheck
