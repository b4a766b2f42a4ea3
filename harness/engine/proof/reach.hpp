#pragma once

#include "engine/proof/conflicts.hpp"
#include "engine/proof/touched_memory.hpp"

// Which bytes of one argument a launch touches. Regions count from the argument's start.
namespace clcheck::proof {

struct Reach {
    Region needed;    ///< It reads no others that it has not stored itself.
    Region written;   ///< It writes all of these.
    Region writable;  ///< It writes no others.
};

Reach reachOf(std::span<const PlacedAccess> accesses, std::vector<Lattice> commonStores, std::size_t size);

/// Empty unless it is known exactly.
std::optional<std::vector<TouchedMemory>> footprintOf(std::span<const PlacedAccess> accesses, std::size_t argument,
                                                      std::size_t size);

}  // namespace clcheck::proof
