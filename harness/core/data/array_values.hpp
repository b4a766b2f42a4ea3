#pragma once

#include <clcheck/types.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include "core/data/array.hpp"

namespace clcheck {

/// Reads scalars of a type that is known only at run time. An index counts scalars: element * storedLanes + lane.
class ArrayValues {
public:
    ArrayValues(const void* data, Scalar scalar)
        : data_(static_cast<const std::byte*>(data)),
          scalar_(scalar),
          isFloat_(isFloating(scalar)),
          isSigned_(isSignedInteger(scalar)) {}
    explicit ArrayValues(const Array& array) : ArrayValues(array.bytes.data(), array.type.scalar) {}

    /// The same bytes as scalars of another type.
    [[nodiscard]] ArrayValues as(Scalar scalar) const { return {data_, scalar}; }

    /// Signed integers are extended by their sign, all else by zeros.
    [[nodiscard]] std::uint64_t bits(std::size_t index) const {
        switch (scalar_) {
            case Scalar::Char:
                return static_cast<std::uint64_t>(std::int64_t{load<std::int8_t>(index)});
            case Scalar::Short:
                return static_cast<std::uint64_t>(std::int64_t{load<std::int16_t>(index)});
            case Scalar::Int:
                return static_cast<std::uint64_t>(std::int64_t{load<std::int32_t>(index)});
            case Scalar::UChar:
                return load<std::uint8_t>(index);
            case Scalar::UShort:
            case Scalar::Half:
                return load<std::uint16_t>(index);
            case Scalar::UInt:
            case Scalar::Float:
                return load<std::uint32_t>(index);
            default:
                return load<std::uint64_t>(index);
        }
    }

    /// Rounds 64-bit integers beyond 2^53.
    [[nodiscard]] double number(std::size_t index) const {
        switch (scalar_) {
            case Scalar::Half:
                return static_cast<float>(Half::fromBits(load<std::uint16_t>(index)));
            case Scalar::Float:
                return load<float>(index);
            case Scalar::Double:
                return load<double>(index);
            case Scalar::ULong:
                return static_cast<double>(bits(index));
            default:
                return static_cast<double>(static_cast<std::int64_t>(bits(index)));
        }
    }

    /// 0 for two NaNs or equal infinities; infinite when otherwise one of the two is not finite.
    [[nodiscard]] double distanceTo(const ArrayValues& other, std::size_t index) const {
        if (!isFloat_) {
            const std::uint64_t mine = bits(index);
            const std::uint64_t theirs = other.bits(index);
            const bool less =
                isSigned_ ? static_cast<std::int64_t>(mine) < static_cast<std::int64_t>(theirs) : mine < theirs;
            return static_cast<double>(less ? theirs - mine : mine - theirs);
        }
        const double mine = number(index);
        const double theirs = other.number(index);
        if (mine == theirs || (std::isnan(mine) && std::isnan(theirs))) {
            return 0;
        }
        return std::isnan(mine - theirs) ? std::numeric_limits<double>::infinity() : std::abs(mine - theirs);
    }

    /// Exact, and as short as that allows.
    [[nodiscard]] std::string text(std::size_t index) const;

private:
    template <typename Value>
    [[nodiscard]] Value load(std::size_t index) const {
        Value value;
        std::memcpy(&value, data_ + index * sizeof value, sizeof value);
        return value;
    }

    const std::byte* data_;
    Scalar scalar_;
    bool isFloat_;
    bool isSigned_;
};

}  // namespace clcheck
