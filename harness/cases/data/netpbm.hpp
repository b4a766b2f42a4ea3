#pragma once

#include <string_view>

#include "core/data/array.hpp"

namespace clcheck {

/// Reads a PGM or PPM file as uchar or ushort, with the shape height, width, channels. Throws Error.
Array decodeNetpbm(std::string_view file);

}  // namespace clcheck
