#pragma once

#include <bit>
#include <clcheck/types.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "core/data/tolerance.hpp"
#include "diagnose/compare/value_grid.hpp"

namespace clcheck {

/// The limits for one slot: those that are given, or else the default of its type.
Tolerance resolveLimits(const Tolerance& given, const Array& expected, const ValueGrid& grid, const Slot& slot);

/// The largest relative error of one rounding to a floating type.
double unitRoundoff(Scalar scalar);

/// The distance between the type's values of that size.
double stepAt(double value, Scalar scalar);

/// Such as "exact" or "4 ULP or absolute 1e-06".
std::string describeLimits(const Tolerance& limits);

/// How many representable values lie between two finite floats, or the distance between two integers.
template <typename T>
std::uint64_t stepsBetween(T first, T second) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<std::uint64_t>(std::max(first, second)) -
               static_cast<std::uint64_t>(std::min(first, second));
    } else {
        using Bits = std::conditional_t<sizeof(T) == 2, std::int16_t,
                                        std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
        const auto rankOf = [](T value) {
            const auto bits = std::bit_cast<Bits>(value);
            const std::int64_t magnitude = bits & std::numeric_limits<Bits>::max();
            return bits < 0 ? -magnitude : magnitude;
        };
        return stepsBetween(rankOf(first), rankOf(second));
    }
}

/// 0 for equal values, which two NaNs are. Infinite when they differ and one is not finite.
template <typename T>
double absoluteError(T actual, T expected) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<double>(stepsBetween(actual, expected));
    } else {
        const double left = actual;
        const double right = expected;
        if (std::isfinite(left) && std::isfinite(right)) {
            return std::abs(left - right);
        }
        return left == right || (std::isnan(left) && std::isnan(right)) ? 0 : std::numeric_limits<double>::infinity();
    }
}

/// By the absolute and the relative limit.
inline double allowedError(double expected, const Tolerance& limits) {
    const double absolute = limits.absolute.value_or(0);
    const double relative = limits.relative.value_or(0) * std::abs(expected);
    return limits.addsLimits ? absolute + relative : std::max(absolute, relative);
}

template <typename T>
bool withinLimits(T actual, T expected, const Tolerance& limits) {
    const double error = absoluteError(actual, expected);
    if (error == 0 || std::isinf(error)) {
        return error == 0;
    }
    return error <= allowedError(static_cast<double>(expected), limits) ||
           (limits.ulp && stepsBetween(actual, expected) <= *limits.ulp);
}

}  // namespace clcheck
