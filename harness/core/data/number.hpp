#pragma once

#include <clcheck/types.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "core/data/element_type.hpp"

namespace clcheck {

/// Holds every value of every OpenCL scalar type exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

struct NumberRange {
    Number low = 0;
    Number high = 0;
};

/// Calls `action` with a zero of the C++ type that stands for `scalar`.
template <typename Action>
auto withHostType(Scalar scalar, const Action& action) {
    switch (scalar) {
        case Scalar::Char:
            return action(std::int8_t{0});
        case Scalar::UChar:
            return action(std::uint8_t{0});
        case Scalar::Short:
            return action(std::int16_t{0});
        case Scalar::UShort:
            return action(std::uint16_t{0});
        case Scalar::Int:
            return action(std::int32_t{0});
        case Scalar::UInt:
            return action(std::uint32_t{0});
        case Scalar::Long:
            return action(std::int64_t{0});
        case Scalar::ULong:
            return action(std::uint64_t{0});
        case Scalar::Half:
            return action(Half{});
        case Scalar::Float:
            return action(0.0F);
        case Scalar::Double:
            break;
    }
    return action(0.0);
}

/// The finite values of a type.
NumberRange rangeOf(Scalar scalar);

Number loadNumber(Scalar scalar, const std::byte* source);

/// Whether it is within the type's range and, for an integer type, whole. A floating type holds NaN and infinities.
bool canHold(Scalar scalar, Number number);

/// Rounds to a floating type. Throws Error when the type cannot hold the number.
void storeNumber(Number number, Scalar scalar, std::byte* target);

std::string formatNumber(Number number);

}  // namespace clcheck
