#include "core/data/interval.hpp"

#include <functional>

namespace clcheck {
namespace {

Wide allBitsUpTo(Wide value) {
    Wide bits = 0;
    while (bits < value) {
        bits = bits * 2 + 1;
    }
    return bits;
}

}  // namespace

Interval intervalOf(Scalar scalar) {
    const Wide values = Wide{1} << (8 * sizeOf(scalar));
    return isSignedInteger(scalar) ? Interval{-values / 2, values / 2 - 1} : Interval{0, values - 1};
}

Interval productOf(const Interval& left, const Interval& right) {
    return overCorners(left, right, [](Wide one, Wide other) {
        Wide product = 0;
        if (__builtin_mul_overflow(one, other, &product)) {
            return (one < 0) == (other < 0) ? unbounded : -unbounded;
        }
        return std::clamp(product, -unbounded, unbounded);
    });
}

Interval quotientOf(const Interval& left, const Interval& right) {
    if (right.low == 0) {
        return left.hull({0, 0});
    }
    return right.contains(0) ? left.hull({-left.high, -left.low}) : overCorners(left, right, std::divides());
}

Interval remainderOf(const Interval& left, const Interval& right) {
    const Wide largest = std::max<Wide>(std::max(right.high, -right.low) - 1, 0);
    return {std::clamp<Wide>(left.low, -largest, 0), std::clamp<Wide>(left.high, 0, largest)};
}

Interval bitwiseResultOf(const Interval& left, const Interval& right, bool isAnd) {
    if (left.low >= 0 && right.low >= 0) {
        return {0, isAnd ? std::min(left.high, right.high) : allBitsUpTo(std::max(left.high, right.high))};
    }
    if (isAnd && (left.low >= 0 || right.low >= 0)) {
        return {0, left.low >= 0 ? left.high : right.high};
    }
    const Wide bits = allBitsUpTo(std::max({left.high, right.high, -left.low - 1, -right.low - 1}));
    return {-bits - 1, bits};
}

Wide floorDivide(Wide value, Wide divisor) {
    const Wide quotient = value / divisor;
    return quotient * divisor != value && (value < 0) != (divisor < 0) ? quotient - 1 : quotient;
}

Wide ceilDivide(Wide value, Wide divisor) {
    return -floorDivide(-value, divisor);
}

}  // namespace clcheck
