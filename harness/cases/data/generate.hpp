#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cases/data/positions.hpp"
#include "cases/read/variant.hpp"
#include "core/data/element_layout.hpp"

namespace clcheck {

/// The `index`th number of the stream `key`: SplitMix64, which needs no state and is the same everywhere.
constexpr std::uint64_t randomBits(std::uint64_t key, std::uint64_t index) {
    std::uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// Uniform in 0 to `span`, both included.
constexpr std::uint64_t scaledTo(std::uint64_t bits, std::uint64_t span) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits) * span + bits) >> 64);
}

/// Each name has a stream of its own, so that adding a buffer leaves the others as they were.
std::uint64_t streamKey(std::uint64_t seed, std::string_view name);

/// A range for a whole struct means, for each integer field, the part of it that the field can hold.
Pattern patternForField(const Generated& recipe, const NumberSlot& slot);
NumberRange rangeOfPattern(const Pattern& pattern, Scalar scalar);
/// Those from which the fill "edges" draws.
std::vector<Number> edgeValues(NumberRange range, Scalar scalar);

/// Throws Error when a range or a constant does not fit the type. Only indices and offsets need `extentOf`.
std::vector<std::byte> generateElements(const Generated& recipe, const ElementLayout& layout, const Shape& shape,
                                        std::uint64_t key, const ExtentLookup& extentOf = {});

}  // namespace clcheck
