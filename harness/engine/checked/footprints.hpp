#pragma once

#include <span>

#include "engine/checked/launch_shape.hpp"
#include "engine/proof/touched_memory.hpp"

namespace clcheck {

/// An image's sizes, or a buffer's size and two ones.
std::array<std::size_t, 3> footprintExtent(const LaunchShape& shape, std::size_t argument);

/// From the marks of a footprint, without its header; see runtime/layout.h.
std::vector<TouchedMemory> decodeFootprint(std::span<const std::uint8_t> marks, std::size_t argument,
                                           const std::vector<Location>& sites);

}  // namespace clcheck
