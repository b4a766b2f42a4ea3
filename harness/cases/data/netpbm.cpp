#include "cases/data/netpbm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/data/shape.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

constexpr std::string_view netpbmBlanks = " \t\r\n\v\f";

void skipNetpbmComment(std::string_view& rest) {
    if (rest.starts_with('#')) {
        rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    }
}

std::size_t takeNetpbmNumber(std::string_view& rest, std::string_view meaning) {
    do {
        skipNetpbmComment(rest);
        rest.remove_prefix(std::min(rest.find_first_not_of(netpbmBlanks), rest.size()));
    } while (rest.starts_with('#'));
    std::size_t value = 0;
    const auto [end, failure] = std::from_chars(rest.begin(), rest.end(), value);
    if (failure != std::errc{}) {
        throw Error(fmt::format("{} is {}", meaning, rest.empty() ? "missing: the file is cut short" : "not a number"));
    }
    rest.remove_prefix(end - rest.begin());
    return value;
}

std::size_t takeBinarySample(std::string_view& rest, std::size_t size) {
    std::size_t value = 0;
    for (const char part : rest.substr(0, size)) {
        value = value * 256 + static_cast<unsigned char>(part);
    }
    rest.remove_prefix(size);
    return value;
}

}  // namespace

Array decodeNetpbm(std::string_view file) {
    const std::string_view magic = file.substr(0, 2);
    const bool isPlain = magic == "P2" || magic == "P3";
    if (!isPlain && magic != "P5" && magic != "P6") {
        throw Error("this is not a PGM or PPM file: it does not start with P2, P3, P5 or P6");
    }
    file.remove_prefix(2);
    const std::size_t width = takeNetpbmNumber(file, "the width");
    const std::size_t height = takeNetpbmNumber(file, "the height");
    const std::size_t largest = takeNetpbmNumber(file, "the largest value");
    if (width == 0 || height == 0 || largest == 0 || largest > 65535) {
        throw Error(fmt::format("the header is wrong: {} by {} pixels with values up to {}", width, height, largest));
    }
    Array picture{.type = {largest > 255 ? Scalar::UShort : Scalar::UChar},
                  .shape = {height, width, magic == "P3" || magic == "P6" ? 3U : 1U}};
    const std::size_t sampleSize = picture.type.size();
    const std::size_t size = volumeOf(picture.shape, sampleSize);
    if (!isPlain) {
        // One blank ends the header. A program that ends it with CRLF gives itself away by one byte too many.
        skipNetpbmComment(file);
        const bool endsInCrLf = file.starts_with("\r\n") && file.size() == size + 2;
        file.remove_prefix(std::min<std::size_t>(endsInCrLf ? 2 : 1, file.size()));
    }
    if (file.size() < size) {
        throw Error(fmt::format("the file is cut short: it is too small for {} by {} pixels", width, height));
    }
    picture.bytes.resize(size);
    for (std::size_t offset = 0; offset < size; offset += sampleSize) {
        const std::size_t sample = isPlain ? takeNetpbmNumber(file, "a sample") : takeBinarySample(file, sampleSize);
        if (sample > largest) {
            throw Error(fmt::format("a sample is {}, but the header's largest value is {}", sample, largest));
        }
        std::memcpy(&picture.bytes[offset], &sample, sampleSize);
    }
    return picture;
}

}  // namespace clcheck
