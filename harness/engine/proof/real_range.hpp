#pragma once

#include <cmath>

#include "core/data/interval.hpp"

namespace clcheck::proof {

/// Bounds on a `float` or a `double` that hold on any device: results have room for rounding, for denormals that are
/// flushed, and for operations that are fused.
struct RealRange {
    double low = -HUGE_VAL;  ///< Of the values that are not NaN, as is `high`.
    double high = HUGE_VAL;
    bool mayBeNan = true;

    /// Of a constant or an argument.
    static RealRange around(double value);
    static RealRange ofIntegers(const Interval& range);

    [[nodiscard]] bool mayBeZero() const { return low <= 0 && high >= 0; }
    [[nodiscard]] bool isFinite() const { return !mayBeNan && std::isfinite(low) && std::isfinite(high); }
    [[nodiscard]] bool within(const RealRange& outer) const;
    [[nodiscard]] RealRange hull(const RealRange& other) const;
    /// After a conversion, or any operation that rounds.
    [[nodiscard]] RealRange rounded() const;

    [[nodiscard]] RealRange operator+(const RealRange& other) const;
    [[nodiscard]] RealRange operator-() const { return {-high, -low, mayBeNan}; }
    [[nodiscard]] RealRange operator*(const RealRange& other) const;
    [[nodiscard]] RealRange operator/(const RealRange& other) const;
    [[nodiscard]] RealRange absolute() const;
    [[nodiscard]] RealRange root() const;
    /// Where one operand is NaN, devices give either that or the other.
    [[nodiscard]] RealRange minimum(const RealRange& other) const;
};

}  // namespace clcheck::proof
