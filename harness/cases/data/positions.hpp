#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cases/read/variant.hpp"

// Contents that say where something lies in another buffer.

namespace clcheck {

/// The elements of a buffer, as a kernel would count them.
struct BufferExtent {
    std::size_t rows = 1;
    std::size_t rowLength = 1;
    std::size_t pitch = 1;  ///< What lies between the end of a row and the next is no data.
};

/// Of the entry of [args] with this name. Throws Error when that is no buffer.
using ExtentLookup = std::function<BufferExtent(const std::string&)>;

/// The `count` indices or offsets that `pattern` asks for. Throws Error when `scalar` cannot hold them.
std::vector<std::uint64_t> generatePositions(const Pattern& pattern, const BufferExtent& target, Scalar scalar,
                                             std::size_t count, std::uint64_t key);

}  // namespace clcheck
