#pragma once

#include <span>

#include "core/data/region.hpp"
#include "core/results/finding.hpp"
#include "engine/checked/launch_shape.hpp"

namespace clcheck {

/// What one site of a launch really read, or really wrote, through one argument. What several sites touch is listed
/// for one of them.
struct TouchedMemory {
    std::size_t argument = 0;
    bool isWrite = false;
    std::vector<Span> spans;  ///< Of bytes, or of pixels with x fastest. In order, and apart from each other.
    Location location;
};

/// An image's sizes, or a buffer's size and two ones.
std::array<std::size_t, 3> footprintExtent(const LaunchShape& shape, std::size_t argument);

/// From the marks of a footprint, without its header; see runtime/layout.h.
std::vector<TouchedMemory> decodeFootprint(std::span<const std::uint8_t> marks, std::size_t argument,
                                           const std::vector<Location>& sites);

}  // namespace clcheck
