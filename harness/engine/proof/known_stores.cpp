#include "engine/proof/known_stores.hpp"

#include <functional>

namespace clcheck::proof {
namespace {

constexpr std::size_t mostStoredSpans = 1024;
// Forgetting a store only costs a proof.
constexpr std::size_t mostEntries = 64;

bool isSameSpot(const StoredBytes& one, const StoredBytes& other) {
    return one.object == other.object && one.awaitsBarrier == other.awaitsBarrier && one.terms == other.terms;
}

/// With all values of the chosen symbols. Empty unless the others are free.
std::optional<StoredBytes> spreadOver(const StoredBytes& stored, const Domain& domain,
                                      const std::function<bool(Symbol)>& isChosen, bool needsFreeRest) {
    StoredBytes result{stored.object, stored.isLocal, stored.awaitsBarrier};
    Lattice lattice(stored.bytes);
    for (const Term& term : stored.terms) {
        if (isChosen(term.symbol)) {
            lattice.spread(term.factor, domain.rangeOf(term.symbol));
        } else if (needsFreeRest && !domain.traitsOf(term.symbol).isFree) {
            return std::nullopt;
        } else {
            result.terms.push_back(term);
        }
    }
    auto bytes = lattice.expanded(mostStoredSpans);
    if (!bytes) {
        return std::nullopt;
    }
    result.bytes = std::move(*bytes);
    return result;
}

bool holdsAllOf(const Region& bytes, const Affine& offset, slice::Piece piece, const Domain& domain) {
    const auto holdsRange = [&](const Interval& range) {
        const auto hull = Lattice::spanAt(range.low + piece.begin, range.high + piece.end);
        return hull && bytes.contains(*hull);
    };
    if (holdsRange(domain.boxOf(offset)) || holdsRange(domain.boundOf(offset))) {
        return true;
    }
    // The rows of a tile may have padding between them.
    const auto first = Lattice::spanAt(offset.constant + piece.begin, offset.constant + piece.end);
    if (!first || bytes.spanCount() == 1) {
        return false;
    }
    Lattice lattice(*first);
    for (const Term& term : offset.terms) {
        lattice.spread(term.factor, domain.rangeOf(term.symbol));
    }
    const auto needed = lattice.expanded(mostStoredSpans);
    return needed && bytes.contains(*needed);
}

}  // namespace

void KnownStores::add(StoredBytes stored) {
    const auto same = std::ranges::find_if(entries_, [&](const Entry& entry) { return isSameSpot(*entry, stored); });
    if (same == entries_.end()) {
        if (entries_.size() < mostEntries) {
            entries_.push_back(std::make_shared<StoredBytes>(std::move(stored)));
        }
    } else if (!(*same)->bytes.contains(stored.bytes) && (*same)->bytes.spanCount() < mostStoredSpans) {
        stored.bytes.add((*same)->bytes);
        *same = std::make_shared<StoredBytes>(std::move(stored));
    }
}

void KnownStores::forget(unsigned object) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry->object == object; });
}

bool KnownStores::covers(unsigned object, const Affine& offset, slice::Piece piece, const Domain& domain) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
        return entry->object == object && !entry->awaitsBarrier &&
               holdsAllOf(entry->bytes, offset - Affine{0, entry->terms}, piece, domain);
    });
}

void KnownStores::passBarrier(const Domain& domain) {
    const auto isLane = [&](Symbol symbol) { return domain.traitsOf(symbol).isLane; };
    std::vector<StoredBytes> shared;
    std::erase_if(entries_, [&](const Entry& entry) {
        const bool changes =
            entry->isLocal && (entry->awaitsBarrier || std::ranges::any_of(entry->terms, isLane, &Term::symbol));
        auto spread = changes ? spreadOver(*entry, domain, isLane, true) : std::nullopt;
        if (spread) {
            spread->awaitsBarrier = false;
            shared.push_back(std::move(*spread));
        }
        return spread.has_value();
    });
    for (StoredBytes& stored : shared) {
        add(std::move(stored));
    }
}

std::vector<KnownStores::Entry> KnownStores::newSince(const KnownStores& outer) const {
    std::vector<Entry> added;
    std::ranges::copy_if(entries_, std::back_inserter(added),
                         [&](const Entry& entry) { return std::ranges::count(outer.entries_, entry) == 0; });
    return added;
}

void KnownStores::addCommon(std::span<const KnownStores* const> paths) {
    for (const Entry& entry : paths.front()->newSince(*this)) {
        // Lanes that went different ways may each have left those bytes to the other.
        if (entry->awaitsBarrier && paths.size() > 1) {
            continue;
        }
        StoredBytes common = *entry;
        for (const KnownStores* path : paths.subspan(1)) {
            const auto same =
                std::ranges::find_if(path->entries_, [&](const Entry& other) { return isSameSpot(*other, common); });
            common.bytes = same == path->entries_.end() ? Region() : common.bytes.sharedWith((*same)->bytes);
        }
        if (!common.bytes.empty()) {
            add(std::move(common));
        }
    }
}

void KnownStores::addFromPart(const std::vector<Entry>& stored, const Domain& part, const Domain& whole,
                              std::optional<Symbol> round) {
    const auto isLane = [&](Symbol symbol) { return part.traitsOf(symbol).isLane; };
    const auto narrowings = part.narrowingsSince(whole);
    const bool hasSomeLanes = std::ranges::any_of(narrowings, isLane, &Narrowing::symbol);
    const auto isChosen = [&](Symbol symbol) { return symbol == round || (hasSomeLanes && isLane(symbol)); };
    if (!part.isAsExactAs(whole) || !std::ranges::all_of(narrowings, isChosen, &Narrowing::symbol)) {
        return;
    }
    for (const Entry& entry : stored) {
        auto spread = entry->isLocal || !hasSomeLanes ? spreadOver(*entry, part, isChosen, hasSomeLanes) : std::nullopt;
        // A value that was made in the loop is another in each round.
        const auto isInner = [&](const Term& term) { return round && term.symbol > *round; };
        if (spread && std::ranges::none_of(spread->terms, isInner)) {
            spread->awaitsBarrier = spread->awaitsBarrier || hasSomeLanes;
            add(std::move(*spread));
        }
    }
}

}  // namespace clcheck::proof
