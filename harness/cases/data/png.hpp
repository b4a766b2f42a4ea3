#pragma once

#include <string>
#include <string_view>

#include "core/data/array.hpp"

namespace clcheck {

/// Gives uchar or ushort samples as stored, with the shape height, width, channels. A tRNS chunk becomes an
/// alpha channel. Throws Error.
Array decodePng(std::string_view file);

/// Whether the array is of uchar or ushort, in rows and columns of up to four channels.
bool fitsPng(const Array& array);

/// Throws Error unless `fitsPng`.
std::string encodePng(const Array& array);

}  // namespace clcheck
