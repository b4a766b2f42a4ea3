#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clcheck {

std::string toBase64(std::string_view bytes);
std::optional<std::string> fromBase64(std::string_view text);

/// A zlib stream, which browsers read with DecompressionStream("deflate").
std::string compressBytes(std::string_view bytes);
/// Nothing unless the stream is whole and holds exactly `size` bytes.
std::optional<std::string> decompressBytes(std::string_view stream, std::size_t size);

}  // namespace clcheck
