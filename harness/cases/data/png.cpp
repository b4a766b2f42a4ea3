#include "cases/data/png.hpp"

#include <fmt/core.h>
#include <png.h>

#include <array>
#include <cstring>

#include "core/data/shape.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

// libpng's simplified interface would apply gamma, which changes the numbers. The full one leaves by longjmp, so the
// functions that call setjmp keep everything with a destructor in their callers.

[[noreturn]] void onPngError(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
}

void ignorePngWarning(png_structp /*png*/, png_const_charp /*message*/) {}

void readPngBytes(png_structp png, png_bytep target, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < size) {
        png_error(png, "the file is cut short");
    }
    std::memcpy(target, rest.data(), size);
    rest.remove_prefix(size);
}

void writePngBytes(png_structp png, png_bytep source, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(source), size);
}

struct PngReading {
    std::string failure;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure, onPngError, ignorePngWarning);
    png_infop info = png_create_info_struct(png);

    ~PngReading() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct PngWriting {
    std::string failure;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &failure, onPngError, ignorePngWarning);
    png_infop info = png_create_info_struct(png);

    ~PngWriting() { png_destroy_write_struct(&png, &info); }
};

bool readPngPixels(png_structp png, png_infop info, std::size_t fileSize, Array& picture) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_read_info(png, info);
    const std::size_t height = png_get_image_height(png, info);
    // Deflate shrinks data by at most 1032 to 1, so a small file cannot make us allocate much.
    if (png_get_rowbytes(png, info) * height > 1032 * fileSize) {
        png_error(png, "the file is too small for the size in its header");
    }
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        png_set_palette_to_rgb(png);
    } else {
        // libpng's own expansion would scale samples of fewer than 8 bits.
        png_set_packing(png);
    }
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture.type = {png_get_bit_depth(png, info) == 16 ? Scalar::UShort : Scalar::UChar};
    picture.shape = {height, png_get_image_width(png, info), png_get_channels(png, info)};
    picture.bytes.resize(volumeOf(picture.shape, picture.type.size()));
    for (std::size_t row = 0; row < passes * height; ++row) {
        std::byte* start = &picture.bytes[row % height * png_get_rowbytes(png, info)];
        png_read_row(png, reinterpret_cast<png_bytep>(start), nullptr);
    }
    return true;
}

/// Without a palette, a tRNS chunk names the one colour that is transparent. If no pixel has it, the shape stays.
Array withKeyAsAlpha(const Array& picture, const png_color_16& key) {
    const std::size_t channels = picture.shape[2];
    const std::size_t size = picture.type.size();
    const std::size_t pixelSize = channels * size;
    const std::array<png_uint_16, 3> samples{channels == 1 ? key.gray : key.red, key.green, key.blue};
    std::array<std::byte, sizeof samples> transparent{};
    for (std::size_t channel = 0; channel < channels; ++channel) {
        std::memcpy(&transparent[channel * size], &samples[channel], size);
    }
    Array result{picture.type, {picture.shape[0], picture.shape[1], channels + 1}};
    result.bytes.reserve(volumeOf(result.shape, size));
    bool isOpaque = true;
    for (std::size_t offset = 0; offset < picture.bytes.size(); offset += pixelSize) {
        const std::byte* pixel = &picture.bytes[offset];
        const bool isTransparent = std::memcmp(pixel, transparent.data(), pixelSize) == 0;
        result.bytes.insert(result.bytes.end(), pixel, pixel + pixelSize);
        result.bytes.insert(result.bytes.end(), size, isTransparent ? std::byte{0} : std::byte{0xff});
        isOpaque = isOpaque && !isTransparent;
    }
    return isOpaque ? picture : result;
}

std::size_t pngChannels(const Array& array) {
    return array.shape.size() == 3 ? array.shape[2] : array.type.lanes;
}

bool writePngPixels(png_structp png, png_infop info, const Array& array) {
    constexpr std::array colorTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                    PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_set_IHDR(png, info, array.shape[1], array.shape[0], static_cast<int>(8 * sizeOf(array.type.scalar)),
                 colorTypes[pngChannels(array) - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    if (array.type.lanes == 3) {
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    }
    for (std::size_t offset = 0; offset < array.bytes.size(); offset += array.bytes.size() / array.shape[0]) {
        png_write_row(png, reinterpret_cast<png_const_bytep>(&array.bytes[offset]));
    }
    png_write_end(png, nullptr);
    return true;
}

}  // namespace

Array decodePng(std::string_view file) {
    PngReading reading;
    png_set_read_fn(reading.png, &file, readPngBytes);
    Array picture;
    if (!readPngPixels(reading.png, reading.info, file.size(), picture)) {
        throw Error("cannot be read as PNG: " + reading.failure);
    }
    png_color_16* key = nullptr;
    const bool hasKey =
        picture.shape[2] % 2 == 1 && png_get_tRNS(reading.png, reading.info, nullptr, nullptr, &key) != 0;
    return hasKey && key != nullptr ? withKeyAsAlpha(picture, *key) : picture;
}

bool fitsPng(const Array& array) {
    const bool isPicture = array.shape.size() == 2 || (array.shape.size() == 3 && array.type.lanes == 1);
    return (array.type.scalar == Scalar::UChar || array.type.scalar == Scalar::UShort) && isPicture &&
           pngChannels(array) <= 4;
}

std::string encodePng(const Array& array) {
    if (!fitsPng(array)) {
        throw Error(
            fmt::format("a PNG holds rows of `uchar` or `ushort` with up to 4 channels, not `{}` of shape {}; "
                        "save as .npy",
                        array.type.name(), formatShape(array.shape)));
    }
    std::string file;
    PngWriting writing;
    png_set_write_fn(writing.png, &file, writePngBytes, [](png_structp) {});
    if (!writePngPixels(writing.png, writing.info, array)) {
        throw Error("cannot be written as PNG: " + writing.failure);
    }
    return file;
}

}  // namespace clcheck
