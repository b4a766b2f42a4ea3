#pragma once

#include "engine/proof/domain.hpp"
#include "engine/proof/lattice.hpp"

namespace clcheck::proof {

/// An access to local or global memory, by all work-items and rounds of a path.
struct LoggedAccess {
    std::uint32_t access = 0;
    unsigned object = 0;
    unsigned part = 0;   ///< Of the launch. Symbols have a meaning only within it.
    unsigned phase = 0;  ///< Accesses whose phases have one representative may have no barrier between them.
    Affine offset;
    Interval bound;  ///< Of the offset.
    /// The digits of the part, then the loops that are open, then the offset's other symbols.
    boost::container::small_vector<Narrowing, 6> box;
    unsigned digits = 0;
    unsigned freeSymbols = 0;
    std::uint64_t lanes = 0;  ///< A bit for each digit that is of a local id.
    bool isExact = false;     ///< It is made at each point of the box.
    bool findsOwnStore = false;

    [[nodiscard]] Interval rangeOf(Symbol symbol) const {
        return std::ranges::find(box, symbol, &Narrowing::symbol)->range;
    }
};

/// What the evaluation of a launch leaves behind. Its lists only grow, so that an attempt can be taken back.
struct Trail {
    std::vector<std::uint32_t> openChecks;
    std::vector<std::pair<unsigned, bool>> marks;  ///< Each with whether it is reached for certain.
    std::vector<LoggedAccess> accesses;
    std::vector<std::pair<unsigned, Lattice>> commonStores;  ///< By object: what all ways of a branch have stored.
    std::vector<unsigned> phases;                            ///< For each, one that it is the same as.
    bool mayNotEnd = false;

    struct Position {
        std::size_t openChecks, marks, accesses, commonStores;
        bool mayNotEnd;
    };
    [[nodiscard]] Position position() const {
        return {openChecks.size(), marks.size(), accesses.size(), commonStores.size(), mayNotEnd};
    }
    void returnTo(const Position& earlier) {
        openChecks.resize(earlier.openChecks);
        marks.resize(earlier.marks);
        accesses.resize(earlier.accesses);
        commonStores.erase(commonStores.begin() + static_cast<std::ptrdiff_t>(earlier.commonStores),
                           commonStores.end());
        mayNotEnd = earlier.mayNotEnd;
    }

    unsigned newPhase() { return phases.emplace_back(static_cast<unsigned>(phases.size())); }
    [[nodiscard]] unsigned representativeOf(unsigned phase) const {
        while (phases[phase] != phase) {
            phase = phases[phase];
        }
        return phase;
    }
    void joinPhases(unsigned one, unsigned other) {
        const auto [first, second] = std::minmax({representativeOf(one), representativeOf(other)});
        phases[second] = first;
    }
};

}  // namespace clcheck::proof
