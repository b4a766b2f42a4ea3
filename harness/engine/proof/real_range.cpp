#include "engine/proof/real_range.hpp"

#include <cfloat>

namespace clcheck::proof {
namespace {

// Far more than the 3 ulp that the specification allows a division or a root.
constexpr double relativeError = 1e-5;

double roundedDown(double value) {
    if (std::isnan(value) || value < -FLT_MAX / 2) {
        return -HUGE_VAL;
    }
    if (value < 0) {
        return std::min(value * (1 + relativeError), -double{FLT_MIN});
    }
    return value < 2 * FLT_MIN ? 0 : std::min(value * (1 - relativeError), double{FLT_MAX} / 2);
}

bool mayMakeNan(const RealRange& left, const RealRange& right) {
    return !left.isFinite() || !right.isFinite();
}

template <typename Operation>
RealRange overRealCorners(const RealRange& left, const RealRange& right, Operation operation) {
    RealRange result{HUGE_VAL, -HUGE_VAL, mayMakeNan(left, right)};
    for (const double one : {left.low, left.high}) {
        for (const double other : {right.low, right.high}) {
            // Beside a corner that is NaN, another corner is infinite or zero.
            const double corner = operation(one, other);
            result.low = std::min(result.low, std::isnan(corner) ? 0 : corner);
            result.high = std::max(result.high, std::isnan(corner) ? 0 : corner);
        }
    }
    return result.rounded();
}

}  // namespace

RealRange RealRange::around(double value) {
    if (std::isnan(value)) {
        return {};
    }
    const bool isFloat = std::isinf(value) || (std::abs(value) <= FLT_MAX && static_cast<float>(value) == value);
    const RealRange point{value, value, false};
    return value == 0 || (isFloat && std::abs(value) >= FLT_MIN) ? point : point.rounded();
}

RealRange RealRange::ofIntegers(const Interval& range) {
    const RealRange exact{static_cast<double>(range.low), static_cast<double>(range.high), false};
    return range.within({-(1 << FLT_MANT_DIG), 1 << FLT_MANT_DIG}) ? exact : exact.rounded();
}

bool RealRange::within(const RealRange& outer) const {
    return low >= outer.low && high <= outer.high && (outer.mayBeNan || !mayBeNan);
}

RealRange RealRange::hull(const RealRange& other) const {
    return {std::min(low, other.low), std::max(high, other.high), mayBeNan || other.mayBeNan};
}

RealRange RealRange::rounded() const {
    return {roundedDown(low), -roundedDown(-high), mayBeNan};
}

RealRange RealRange::operator+(const RealRange& other) const {
    return RealRange{low + other.low, high + other.high, mayMakeNan(*this, other)}.rounded();
}

RealRange RealRange::operator*(const RealRange& other) const {
    return overRealCorners(*this, other, std::multiplies());
}

RealRange RealRange::operator/(const RealRange& other) const {
    if (other.mayBeZero()) {
        return {};
    }
    // A device may multiply by the reciprocal, which can be flushed or overflow.
    return *this * overRealCorners({1, 1, false}, other, std::divides());
}

RealRange RealRange::absolute() const {
    return {mayBeZero() ? 0 : std::min(std::abs(low), std::abs(high)), std::max(std::abs(low), std::abs(high)),
            mayBeNan};
}

RealRange RealRange::root() const {
    return RealRange{std::sqrt(std::max(low, 0.0)), std::sqrt(std::max(high, 0.0)), mayBeNan || low < 0}.rounded();
}

RealRange RealRange::minimum(const RealRange& other) const {
    double highest = std::min(high, other.high);
    highest = mayBeNan ? std::max(highest, other.high) : highest;
    highest = other.mayBeNan ? std::max(highest, high) : highest;
    return {std::min(low, other.low), highest, mayBeNan || other.mayBeNan};
}

}  // namespace clcheck::proof
