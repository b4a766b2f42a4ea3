#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>

#include "core/data/interval.hpp"

namespace clcheck::proof {

/// Stands for a part of an id, for a loop's round, or for a value of which only bounds are known.
using Symbol = unsigned;

struct Term {
    Symbol symbol = 0;
    std::int64_t factor = 0;

    auto operator<=>(const Term&) const = default;
};

/// In the order of their symbols, and with no factor of 0.
using Terms = boost::container::small_vector<Term, 4>;

struct Affine {
    Wide constant = 0;
    Terms terms;

    static Affine of(Symbol symbol, std::int64_t factor = 1) { return {0, {{symbol, factor}}}; }

    [[nodiscard]] bool isConstant() const { return terms.empty(); }
    [[nodiscard]] std::int64_t factorOf(Symbol symbol) const;
    /// The largest, up to the strictest alignment, that divides each of its values.
    [[nodiscard]] std::int64_t largestPowerOfTwo() const;
    /// `other.canBeScaledBy(scale)` must hold.
    [[nodiscard]] Affine plus(const Affine& other, std::int64_t scale) const;
    [[nodiscard]] Affine without(Symbol symbol) const;
    [[nodiscard]] Affine operator+(const Affine& other) const { return plus(other, 1); }
    [[nodiscard]] Affine operator-(const Affine& other) const { return plus(other, -1); }
    [[nodiscard]] Affine operator-() const { return Affine{} - *this; }
    [[nodiscard]] Affine operator+(Wide amount) const { return {constant + amount, terms}; }

    /// Whether the product is small enough that a few such can be added and bounded without overflow.
    [[nodiscard]] bool canBeScaledBy(Wide scale) const;
    bool operator==(const Affine&) const = default;
};

inline Wide magnitudeOf(Wide value) {
    return value < 0 ? -value : value;
}

}  // namespace clcheck::proof
