#include "engine/proof/reach.hpp"

#include <map>

namespace clcheck::proof {
namespace {

// The rows of a large picture. With more, a map on the device is cheaper.
constexpr std::size_t mostSpans = 1 << 15;

/// The bytes of some accesses.
class ByteSet {
public:
    explicit ByteSet(std::size_t size) : size_(size) {}

    void add(const LoggedAccess& access, slice::Piece piece) {
        const Interval bound = access.bound.sharedWith({0, size_});
        const auto first = Lattice::spanAt(access.offset.constant + piece.begin, access.offset.constant + piece.end);
        if (bound.isEmpty() || !first) {
            isTooFar_ = isTooFar_ || !first;
            return;
        }
        hull_.add(*Lattice::spanAt(bound.low + piece.begin, bound.high + piece.end));
        Lattice& lattice = lattices_.emplace_back(*first);
        for (const Term& term : access.offset.terms) {
            lattice.spread(term.factor, access.rangeOf(term.symbol));
        }
    }

    void add(Lattice lattice) {
        lattices_.push_back(std::move(lattice));
        hull_.add(*Lattice::spanAt(0, size_));
    }

    /// Empty if they are too scattered to list.
    [[nodiscard]] std::optional<Region> exactly() const {
        const auto all = isTooFar_ ? std::nullopt : Lattice::unionOf(lattices_, mostSpans);
        // Cutting a rectangle costs as much as listing its rows.
        const bool isUsable =
            all && (all->spanCount() <= mostSpans ||
                    (hull_.contains(all->hull()) && Lattice::spanAt(0, size_)->contains(all->hull())));
        return isUsable ? std::optional(inArgument(hull_.contains(all->hull()) ? *all : all->sharedWith(hull_)))
                        : std::nullopt;
    }

    [[nodiscard]] Region atMost() const {
        auto exact = exactly();
        return exact ? std::move(*exact) : (isTooFar_ ? Region(Span{0, size_}) : inArgument(hull_));
    }

private:
    [[nodiscard]] Region inArgument(const Region& bytes) const {
        return bytes.sharedWith(*Lattice::spanAt(0, size_)).shiftedBy(-Lattice::origin);
    }

    std::size_t size_;
    std::vector<Lattice> lattices_;
    Region hull_;
    bool isTooFar_ = false;
};

}  // namespace

Reach reachOf(std::span<const PlacedAccess> accesses, std::vector<Lattice> commonStores, std::size_t size) {
    ByteSet needed(size);
    ByteSet written(size);
    ByteSet doubtful(size);
    for (const PlacedAccess& access : accesses) {
        for (const slice::Piece& piece : access.kind->pieces) {
            if (access.kind->isWrite) {
                (access.logged->isExact ? written : doubtful).add(*access.logged, piece);
            } else if (!access.logged->findsOwnStore) {
                needed.add(*access.logged, piece);
            }
        }
    }
    for (Lattice& lattice : commonStores) {
        written.add(std::move(lattice));
    }
    const auto certain = written.exactly();
    Reach reach{needed.atMost(), certain.value_or(Region()), doubtful.atMost()};
    const Region rest = certain ? *certain : written.atMost();
    const bool isListable =
        reach.writable.joinsAtOnce(rest) || reach.writable.spanCount() + rest.spanCount() <= 2 * mostSpans;
    isListable ? reach.writable.add(rest) : void(reach.writable = Region(Span{0, size}));
    return reach;
}

std::optional<std::vector<TouchedMemory>> footprintOf(std::span<const PlacedAccess> accesses, std::size_t argument,
                                                      std::size_t size) {
    std::vector<TouchedMemory> touched;
    for (const bool isWrite : {false, true}) {
        std::map<const slice::Access*, ByteSet> bySite;
        ByteSet doubtful(size);
        for (const PlacedAccess& access : accesses) {
            if (access.kind->isWrite == isWrite) {
                (access.logged->isExact ? bySite.try_emplace(access.kind, size).first->second : doubtful)
                    .add(*access.logged, {0, access.kind->size});
            }
        }
        Region certain;
        for (const auto& [site, bytes] : bySite) {
            const auto region = bytes.exactly();
            if (!region || region->spanCount() > mostSpans) {
                return std::nullopt;
            }
            if (!certain.contains(*region)) {
                certain.add(*region);
                touched.push_back({argument, isWrite, region->spans(), site->location});
            }
        }
        if (!certain.contains(doubtful.atMost())) {
            return std::nullopt;
        }
    }
    return touched;
}

}  // namespace clcheck::proof
