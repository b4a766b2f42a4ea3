#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "engine/proof/affine.hpp"

namespace clcheck::proof {

/// A form, and what it lies within.
struct Fact {
    Affine form;
    Interval range;
};

struct SymbolTraits {
    Interval range;
    /// It takes each value of its range, whatever the other free ones take: a digit of an id, or the round of a loop
    /// that is being evaluated.
    bool isFree = false;
    bool isLane = false;       ///< A digit of a local id.
    std::optional<Fact> fact;  ///< Ties it to older symbols.
    /// For the least or the greatest of two forms, those two.
    const Affine* choices[2] = {};
    bool isLeast = false;
};

using Symbols = std::deque<SymbolTraits>;

struct Narrowing {
    Symbol symbol = 0;
    Interval range;

    bool operator==(const Narrowing&) const = default;
};

class Domain;
using Domains = std::vector<Domain>;

/// The work-items, rounds and data for which a path is taken, or a set that holds them all.
class Domain {
public:
    explicit Domain(const Symbols& symbols) : symbols_(&symbols) {}

    /// Whether each point of the box of its free symbols takes the path.
    [[nodiscard]] bool isExact() const { return doubts_ == 0; }
    /// The same, for those points that take the path of `outer`.
    [[nodiscard]] bool isAsExactAs(const Domain& outer) const { return doubts_ == outer.doubts_; }
    void doubt() { ++doubts_; }
    [[nodiscard]] std::span<const Narrowing> narrowings() const { return {narrowings_.data(), narrowings_.size()}; }
    [[nodiscard]] std::span<const Narrowing> narrowingsSince(const Domain& outer) const {
        return narrowings().subspan(outer.narrowings_.size());
    }

    [[nodiscard]] const SymbolTraits& traitsOf(Symbol symbol) const { return (*symbols_)[symbol]; }
    [[nodiscard]] Interval rangeOf(Symbol symbol) const;
    /// From the ranges of its symbols alone.
    [[nodiscard]] Interval boxOf(const Affine& form) const;
    [[nodiscard]] Interval boundOf(const Affine& form) const;
    [[nodiscard]] bool keepsWithin(const Affine& form, const Interval& range) const;
    /// With a number for each symbol that has only one value.
    [[nodiscard]] Affine simplified(const Affine& form) const;
    [[nodiscard]] bool hasOnlyFreeSymbols(const Affine& form) const;

    /// Adds the parts of the domain in which the form is at most 0, and those in which it is not.
    void splitAtMostZero(const Affine& form, Domains& holds, Domains& fails) const;
    void splitAtZero(const Affine& form, Domains& holds, Domains& fails) const;

private:
    [[nodiscard]] Interval boundOf(const Affine& form, unsigned depth) const;
    [[nodiscard]] Domain narrowed(Symbol symbol, const Interval& range) const;
    bool splitChoice(const Affine& form, Domains& holds, Domains& fails) const;
    bool splitBox(const Affine& form, Domains& holds, Domains& fails) const;
    void constrain(Affine atMostZero, Domains& result) const;

    const Symbols* symbols_;
    boost::container::small_vector<Narrowing, 4> narrowings_;  ///< The last one for a symbol counts.
    std::vector<Fact> constraints_;
    unsigned doubts_ = 0;
};

}  // namespace clcheck::proof
