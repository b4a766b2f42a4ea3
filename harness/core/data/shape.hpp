#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clcheck {

using Shape = std::vector<std::size_t>;

/// The product of the sizes and `factor`. Throws Error when it is past the limit for a buffer's bytes.
std::size_t volumeOf(const Shape& shape, std::size_t factor = 1);

/// "[48, 64]".
std::string formatShape(const Shape& shape);

}  // namespace clcheck
