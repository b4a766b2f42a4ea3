#pragma once

#include <memory>

#include "core/protocol/kernel_slice.hpp"
#include "engine/proof/domain.hpp"
#include "engine/proof/lattice.hpp"

namespace clcheck::proof {

/// Bytes of an object that are written for certain, counted from a sum of terms.
struct StoredBytes {
    unsigned object = 0;
    bool isLocal = false;
    bool awaitsBarrier = false;  ///< Others of the group wrote them.
    Terms terms;
    Region bytes;  ///< From Lattice::origin.
};

/// What every work-item on a path finds written.
class KnownStores {
public:
    using Entry = std::shared_ptr<const StoredBytes>;

    void add(StoredBytes stored);
    void forget(unsigned object);
    [[nodiscard]] bool covers(unsigned object, const Affine& offset, slice::Piece piece, const Domain& domain) const;
    /// All work-items of the group are on the path, and now see each other's stores.
    void passBarrier(const Domain& domain);

    /// The entries that `outer` lacks.
    [[nodiscard]] std::vector<Entry> newSince(const KnownStores& outer) const;
    /// Adds what the paths have in common.
    void addCommon(std::span<const KnownStores* const> paths);
    /// Adds what a part of this path's domain has stored, as far as all of the domain can rely on it: over the rounds
    /// of the loop `round`, and for local memory from the next barrier on, over some lanes.
    void addFromPart(const std::vector<Entry>& stored, const Domain& part, const Domain& whole,
                     std::optional<Symbol> round);

private:
    std::vector<Entry> entries_;
};

}  // namespace clcheck::proof
