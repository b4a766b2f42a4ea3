#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace clcheck {

enum class Scalar { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

std::size_t sizeOf(Scalar scalar);
std::string_view nameOf(Scalar scalar);
bool isFloating(Scalar scalar);
bool isSignedInteger(Scalar scalar);

/// An OpenCL C scalar or vector type.
struct ElementType {
    Scalar scalar = Scalar::UChar;
    unsigned lanes = 1;

    /// A 3-vector takes the room of 4.
    [[nodiscard]] unsigned storedLanes() const { return lanes == 3 ? 4 : lanes; }
    [[nodiscard]] std::size_t size() const { return sizeOf(scalar) * storedLanes(); }
    [[nodiscard]] std::string name() const;
    bool operator==(const ElementType&) const = default;
};

/// Reads names such as "uchar" and "float4".
std::optional<ElementType> parseElementType(std::string_view name);

}  // namespace clcheck
