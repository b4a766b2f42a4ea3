#include "engine/proof/conflicts.hpp"

#include "engine/proof/overlap.hpp"

namespace clcheck::proof {
namespace {

constexpr std::int64_t mostSearchSteps = 50'000;

/// An access and its copies at equal distances, as an unrolled loop makes them.
struct AccessRun : PlacedAccess {
    Summand copies{0, {0, 0}};

    [[nodiscard]] Wide first() const { return logged->offset.constant + Wide{start}; }
    [[nodiscard]] Interval bytes() const {
        return logged->bound + copies.range.times(copies.factor) + Interval{start, Wide{start} + kind->size - 1};
    }
};

/// How a symbol that both accesses have may differ between them.
enum class Pairing { Unrelated, Equal, Telling };

/// Whether they may share a byte while, if any symbol is telling, one such differs.
bool mayMeet(const AccessRun& one, const AccessRun& other, const auto& pairingOf, std::int64_t& stepsLeft) {
    if (--stepsLeft < 0 || one.bytes().sharedWith(other.bytes()).isEmpty()) {
        return stepsLeft < 0;
    }
    const LoggedAccess& a = *one.logged;
    const LoggedAccess& b = *other.logged;
    Summands summands{one.copies, {-other.copies.factor, other.copies.range}};
    boost::container::small_vector<std::size_t, 8> telling;
    bool mayDifferAnyhow = false;
    std::size_t shared = 0;
    for (; a.part == b.part && shared < std::min(a.freeSymbols, b.freeSymbols) &&
           a.box[shared].symbol == b.box[shared].symbol && pairingOf(a, shared) != Pairing::Unrelated;
         ++shared) {
        const Interval mine = a.box[shared].range;
        const Interval theirs = b.box[shared].range;
        const Wide factor = a.offset.factorOf(a.box[shared].symbol);
        const Wide otherFactor = b.offset.factorOf(a.box[shared].symbol);
        if (pairingOf(a, shared) == Pairing::Equal) {
            summands.push_back({factor - otherFactor, mine.sharedWith(theirs)});
        } else if (factor == otherFactor || mine.isPoint() || theirs.isPoint()) {
            // The sum is then one of the symbol's difference, and of a constant.
            summands.push_back({factor - otherFactor, mine.isPoint() ? mine : Interval{theirs.low, theirs.low}});
            telling.push_back(summands.size());
            summands.push_back({mine.isPoint() ? otherFactor : factor, mine - theirs});
        } else {
            summands.insert(summands.end(), {{factor, mine}, {-otherFactor, theirs}});
            mayDifferAnyhow = true;
        }
    }
    for (const auto& [access, sign] : {std::pair(&a, 1), std::pair(&b, -1)}) {
        for (std::size_t index = shared; index < access->box.size(); ++index) {
            summands.push_back({sign * access->offset.factorOf(access->box[index].symbol), access->box[index].range});
        }
    }
    const Wide lead = other.first() - one.first();
    const Interval target{lead - Wide{one.kind->size} + 1, lead + Wide{other.kind->size} - 1};
    if (mayDifferAnyhow || a.part != b.part || pairingOf(a, a.box.size()) == Pairing::Equal) {
        return mayReach(summands, target, stepsLeft);
    }
    // Each is in turn the first that differs.
    for (const std::size_t index : telling) {
        const Interval difference = summands[index].range;
        for (const Interval& side : {Interval{1, unbounded}, Interval{-unbounded, -1}, Interval{0, 0}}) {
            summands[index].range = difference.sharedWith(side);
            if (!side.isPoint() && mayReach(summands, target, stepsLeft)) {
                return true;
            }
        }
    }
    return false;
}

bool isSameButForConstant(const AccessRun& one, const AccessRun& other) {
    const LoggedAccess& a = *one.logged;
    const LoggedAccess& b = *other.logged;
    const Wide lead = b.offset.constant - a.offset.constant;
    return a.part == b.part && one.start == other.start && one.kind->size == other.kind->size &&
           one.kind->isWrite == other.kind->isWrite && one.kind->isAtomic == other.kind->isAtomic &&
           a.offset.terms == b.offset.terms && a.box == b.box && b.bound.within(a.bound + Interval{lead, lead});
}

std::vector<AccessRun> runsOf(std::span<PlacedAccess> accesses) {
    std::ranges::sort(accesses, {}, [](const PlacedAccess& access) {
        return std::tie(access.logged->part, access.kind->isWrite, access.logged->offset.terms,
                        access.logged->offset.constant);
    });
    std::vector<AccessRun> runs;
    for (const PlacedAccess& access : accesses) {
        const AccessRun next{access};
        if (!runs.empty() && isSameButForConstant(runs.back(), next)) {
            Summand& copies = runs.back().copies;
            const Wide lead = next.first() - runs.back().first() - copies.factor * copies.range.high;
            if (lead == 0) {
                continue;
            }
            if ((copies.range.isPoint() || lead == copies.factor) && Affine::of(0).canBeScaledBy(lead)) {
                copies = {lead, {0, copies.range.high + 1}};
                continue;
            }
        }
        runs.push_back(next);
    }
    return runs;
}

bool anyPairRaces(std::span<PlacedAccess> accesses, bool isLocal, std::int64_t& stepsLeft) {
    const auto pairingOf = [&](const LoggedAccess& access, std::size_t index) {
        if (index >= access.digits) {
            return Pairing::Unrelated;
        }
        return !isLocal || (access.lanes >> index & 1U) != 0 ? Pairing::Telling : Pairing::Equal;
    };
    const std::vector<AccessRun> runs = runsOf(accesses);
    for (const AccessRun& write : runs) {
        for (const AccessRun& other : write.kind->isWrite ? runs : std::span<const AccessRun>()) {
            const bool isJudged = other.kind->isWrite && &other < &write;
            if (!isJudged && !(write.kind->isAtomic && other.kind->isAtomic) &&
                mayMeet(write, other, pairingOf, stepsLeft)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

bool mayRace(std::vector<PlacedAccess> accesses, bool isLocal, const Trail& trail) {
    // The parts of a launch have no phase in common.
    const auto phaseOf = [&](const PlacedAccess& access) {
        return isLocal ? trail.representativeOf(access.logged->phase) : 0;
    };
    std::ranges::sort(accesses, {}, phaseOf);
    std::int64_t stepsLeft = mostSearchSteps;
    for (auto first = accesses.begin(), last = first; first != accesses.end(); first = last) {
        last = std::ranges::upper_bound(first, accesses.end(), phaseOf(*first), {}, phaseOf);
        if (anyPairRaces({first, last}, isLocal, stepsLeft)) {
            return true;
        }
    }
    return false;
}

bool mayReadOwnStores(const std::vector<PlacedAccess>& accesses) {
    std::int64_t stepsLeft = mostSearchSteps;
    for (const PlacedAccess& write : accesses) {
        for (const PlacedAccess& read : write.kind->isWrite ? accesses : std::span<const PlacedAccess>()) {
            // A read that stands before the write can follow it only in another round of a loop.
            const auto pairingOf = [&](const LoggedAccess& access, std::size_t index) {
                if (index < access.digits || (&read > &write && index == access.box.size())) {
                    return Pairing::Equal;
                }
                return &read > &write ? Pairing::Unrelated : Pairing::Telling;
            };
            if (read.kind->givesValue && read.logged->part == write.logged->part &&
                ((read.kind->isAtomic && write.kind->isAtomic) || mayMeet({write}, {read}, pairingOf, stepsLeft))) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace clcheck::proof
