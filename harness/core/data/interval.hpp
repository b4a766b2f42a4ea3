#pragma once

#include <algorithm>

#include "core/data/element_type.hpp"

namespace clcheck {

__extension__ using Wide = __int128;

/// Both ends included.
struct Interval {
    Wide low = 0;
    Wide high = 0;

    [[nodiscard]] bool within(const Interval& outer) const { return low >= outer.low && high <= outer.high; }
    [[nodiscard]] bool contains(Wide value) const { return low <= value && value <= high; }
    [[nodiscard]] bool isEmpty() const { return low > high; }
    [[nodiscard]] bool isPoint() const { return low == high; }
    [[nodiscard]] Interval hull(const Interval& other) const {
        return {std::min(low, other.low), std::max(high, other.high)};
    }
    [[nodiscard]] Interval sharedWith(const Interval& other) const {
        return {std::max(low, other.low), std::min(high, other.high)};
    }
    [[nodiscard]] Interval operator+(const Interval& other) const { return {low + other.low, high + other.high}; }
    [[nodiscard]] Interval operator-(const Interval& other) const { return {low - other.high, high - other.low}; }
    /// The caller knows that this cannot overflow.
    [[nodiscard]] Interval times(Wide factor) const {
        return factor < 0 ? Interval{high * factor, low * factor} : Interval{low * factor, high * factor};
    }
    bool operator==(const Interval&) const = default;
};

/// Beyond every type, and small enough that its product with a stride of memory does not overflow.
inline constexpr Wide unbounded = Wide{1} << 80;
inline constexpr Interval anything{-unbounded, unbounded};

Interval intervalOf(Scalar scalar);

template <typename Operation>
Interval overCorners(const Interval& left, const Interval& right, Operation operation) {
    const auto [low, high] = std::minmax({operation(left.low, right.low), operation(left.low, right.high),
                                          operation(left.high, right.low), operation(left.high, right.high)});
    return {low, high};
}

// The results of OpenCL C's operators as in mathematics, before they are fitted to a type.

/// Its ends stop at `unbounded`.
Interval productOf(const Interval& left, const Interval& right);
/// A checked division by zero gives 0.
Interval quotientOf(const Interval& left, const Interval& right);
Interval remainderOf(const Interval& left, const Interval& right);
Interval bitwiseResultOf(const Interval& left, const Interval& right, bool isAnd);

// Division that rounds down or up, whatever the signs.
Wide floorDivide(Wide value, Wide divisor);
Wide ceilDivide(Wide value, Wide divisor);

}  // namespace clcheck
