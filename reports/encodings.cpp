#include "reports/encodings.hpp"

#include <nettle/base64.h>
#include <zlib.h>

#include <new>

namespace clcheck {

std::string toBase64(std::string_view bytes) {
    std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
    base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
    return text;
}

std::optional<std::string> fromBase64(std::string_view text) {
    std::size_t size = BASE64_DECODE_LENGTH(text.size());
    std::string bytes(size, '\0');
    base64_decode_ctx decoder{};
    base64_decode_init(&decoder);
    auto* destination = reinterpret_cast<std::uint8_t*>(bytes.data());
    if (base64_decode_update(&decoder, &size, destination, text.size(), text.data()) == 0 ||
        base64_decode_final(&decoder) == 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

std::string compressBytes(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string stream(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  bytes.size(), Z_BEST_SPEED) != Z_OK) {
        throw std::bad_alloc();
    }
    stream.resize(size);
    stream.shrink_to_fit();
    return stream;
}

std::optional<std::string> decompressBytes(std::string_view stream, std::size_t size) {
    std::string bytes(size, '\0');
    uLongf written = size;
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &written,
                                  reinterpret_cast<const Bytef*>(stream.data()), stream.size());
    if (status != Z_OK || written != size) {
        return std::nullopt;
    }
    return bytes;
}

}  // namespace clcheck
