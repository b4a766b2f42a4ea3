#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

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

/// Each name has a stream of its own, so that adding a buffer leaves the others as they were.
std::uint64_t streamKey(std::uint64_t seed, std::string_view name);

/// Throws Error when a range or a constant does not fit the type.
std::vector<std::byte> generateElements(const Generated& recipe, const ElementLayout& layout, const Shape& shape,
                                        std::uint64_t key);

}  // namespace clcheck
