#pragma once

#include "core/protocol/kernel_slice.hpp"
#include "engine/proof/trail.hpp"

namespace clcheck::proof {

/// An access, with where its object starts in the memory that it shares with others.
struct PlacedAccess {
    const LoggedAccess* logged = nullptr;
    const slice::Access* kind = nullptr;
    std::size_t start = 0;
};

/// Whether two work-items may touch one byte, one of them with a write, and with no barrier between. Barriers count
/// only for local memory, and a write of the value that is there already counts as any other.
bool mayRace(std::vector<PlacedAccess> accesses, bool isLocal, const Trail& trail);

/// For accesses in the order of the trail that have no race: whether a value that is read may have been stored by the
/// launch itself.
bool mayReadOwnStores(const std::vector<PlacedAccess>& accesses);

}  // namespace clcheck::proof
