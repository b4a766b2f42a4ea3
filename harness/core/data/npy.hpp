#pragma once

#include <string>
#include <string_view>

#include "core/data/array.hpp"

namespace clcheck {

/// Gives scalars in C order and this machine's byte order. Throws Error.
Array decodeNpy(std::string_view file);

/// The lanes of a vector type become a last dimension, without a 3-vector's padding.
std::string encodeNpy(const Array& array);

}  // namespace clcheck
