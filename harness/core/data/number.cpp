#include "core/data/number.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "core/support/error.hpp"

namespace clcheck {

NumberRange rangeOf(Scalar scalar) {
    return withHostType(scalar, []<typename T>(T) {
        if constexpr (std::is_same_v<T, Half>) {
            return NumberRange{-65504, 65504};
        } else {
            return NumberRange{static_cast<Number>(std::numeric_limits<T>::lowest()),
                               static_cast<Number>(std::numeric_limits<T>::max())};
        }
    });
}

Number loadNumber(Scalar scalar, const std::byte* source) {
    return withHostType(scalar, [&]<typename T>(T value) {
        std::memcpy(&value, source, sizeof value);
        return static_cast<Number>(value);
    });
}

bool canHold(Scalar scalar, Number number) {
    return withHostType(scalar, [&]<typename T>(T /*zero*/) {
        if constexpr (std::is_integral_v<T>) {
            return number >= std::numeric_limits<T>::lowest() && number <= std::numeric_limits<T>::max() &&
                   static_cast<T>(number) == number;
        } else {
            return std::isinf(number) || !std::isinf(static_cast<double>(static_cast<T>(static_cast<double>(number))));
        }
    });
}

void storeNumber(Number number, Scalar scalar, std::byte* target) {
    if (!canHold(scalar, number)) {
        const NumberRange range = rangeOf(scalar);
        throw Error(fmt::format("{} does not fit `{}`, which holds {} from {} to {}", formatNumber(number),
                                nameOf(scalar), isFloating(scalar) ? "numbers" : "whole numbers",
                                formatNumber(range.low), formatNumber(range.high)));
    }
    withHostType(scalar, [&]<typename T>(T value) {
        if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(number);
        } else {
            value = static_cast<T>(static_cast<double>(number));
        }
        std::memcpy(target, &value, sizeof value);
    });
}

std::string formatNumber(Number number) {
    if (std::fabs(number) <= 0x1p64L && number == std::floor(number)) {
        return fmt::format("{:.0f}", number);
    }
    return fmt::format("{}", static_cast<double>(number));
}

}  // namespace clcheck
