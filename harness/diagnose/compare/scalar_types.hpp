#pragma once

#include <clcheck/types.hpp>
#include <cstdint>
#include <cstring>

#include "core/data/element_type.hpp"

namespace clcheck {

/// Calls `action` with a zero of the C++ type that stands for `scalar`.
template <typename Action>
auto withTypeOf(Scalar scalar, Action action) {
    switch (scalar) {
        case Scalar::Char:
            return action(std::int8_t{});
        case Scalar::UChar:
            return action(std::uint8_t{});
        case Scalar::Short:
            return action(std::int16_t{});
        case Scalar::UShort:
            return action(std::uint16_t{});
        case Scalar::Int:
            return action(std::int32_t{});
        case Scalar::UInt:
            return action(std::uint32_t{});
        case Scalar::Long:
            return action(std::int64_t{});
        case Scalar::ULong:
            return action(std::uint64_t{});
        case Scalar::Half:
            return action(Half{});
        case Scalar::Float:
            return action(float{});
        case Scalar::Double:
            break;
    }
    return action(double{});
}

/// Members of packed structs may be misaligned.
template <typename T>
T loadAs(const std::byte* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

}  // namespace clcheck
