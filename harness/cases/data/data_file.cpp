#include "cases/data/data_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cases/data/input_file.hpp"
#include "cases/data/netpbm.hpp"
#include "cases/data/png.hpp"
#include "core/data/limits.hpp"
#include "core/data/npy.hpp"
#include "core/data/number.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

Elements elementsOfBytes(std::vector<std::byte> bytes, const ElementLayout& layout) {
    if (bytes.empty() || bytes.size() % layout.size != 0) {
        throw Error(fmt::format("its {} are not a whole number of `{}`, which takes {}", counted(bytes.size(), "byte"),
                                layout.name, layout.size));
    }
    return {{bytes.size() / layout.size}, std::move(bytes)};
}

/// Pixels of one or two channels are grey, and those of two or four have alpha.
Array withChannels(const Array& picture, std::size_t wanted) {
    const std::size_t channels = picture.shape[2];
    const std::size_t size = picture.type.size();
    Array result{picture.type, {picture.shape[0], picture.shape[1], wanted}};
    result.bytes.assign(volumeOf(result.shape, size), std::byte{0xff});
    const std::byte opaque[] = {std::byte{0xff}, std::byte{0xff}};
    for (std::size_t pixel = 0; pixel < picture.shape[0] * picture.shape[1]; ++pixel) {
        const std::byte* from = &picture.bytes[pixel * channels * size];
        std::byte* to = &result.bytes[pixel * wanted * size];
        const std::byte* alpha = channels % 2 == 0 ? from + (channels - 1) * size : opaque;
        const bool losesColor = channels > 2 && wanted <= 2 && std::memcmp(from, from + size, 2 * size) != 0;
        if (losesColor || (wanted % 2 == 1 && std::memcmp(alpha, opaque, size) != 0)) {
            throw Error(
                fmt::format("the picture has {}, which {} cannot hold; convert the picture, or use a type of "
                            "{} lanes",
                            losesColor ? "colour" : "transparency", counted(wanted, "channel"), channels));
        }
        for (std::size_t channel = 0; channel < wanted; ++channel) {
            const bool isAlpha = wanted % 2 == 0 && channel == wanted - 1;
            std::memcpy(to + channel * size, isAlpha ? alpha : from + (channels > 2 ? channel * size : 0), size);
        }
    }
    return result;
}

bool isGreyInColor(const Array& picture) {
    const std::size_t size = picture.type.size();
    for (std::size_t offset = 0; picture.shape[2] == 3 && offset < picture.bytes.size(); offset += 3 * size) {
        if (std::memcmp(&picture.bytes[offset], &picture.bytes[offset + size], 2 * size) != 0) {
            return false;
        }
    }
    return picture.shape[2] == 3;
}

/// Makes every pixel opaque.
void ignoreAlpha(Array& picture) {
    const std::size_t size = picture.type.size();
    const std::size_t pixelSize = picture.shape[2] * size;
    for (std::size_t alpha = pixelSize - size; alpha < picture.bytes.size(); alpha += pixelSize) {
        std::fill_n(&picture.bytes[alpha], size, std::byte{0xff});
    }
}

/// `pngColorType` is -1 for other formats.
Array adaptPicture(Array picture, int pngColorType, ElementType type, const Shape& wanted) {
    const bool isPalette = pngColorType == 3;
    // The file has no alpha channel, only a transparent colour, which a case that asks for no alpha reads as it is.
    const bool hasColorKey = (pngColorType == 0 || pngColorType == 2) && picture.shape[2] % 2 == 0;
    const std::size_t pixels = picture.shape[0] * picture.shape[1];
    std::size_t channels = picture.shape[2] - (hasColorKey ? 1 : 0);
    if (!wanted.empty()) {
        const std::size_t numbers = volumeOf(wanted, type.lanes);
        channels = numbers % pixels == 0 && numbers / pixels <= 4 ? numbers / pixels : channels;
    } else if (type.lanes > 1 && type.lanes <= 4) {
        channels = type.lanes;
    } else if (isPalette && isGreyInColor(picture)) {
        channels = 1;
    }
    if (hasColorKey && channels % 2 == 1) {
        ignoreAlpha(picture);
    }
    if (channels != picture.shape[2]) {
        picture = withChannels(picture, channels);
    }
    if (channels == 1) {
        picture.shape.pop_back();
    }
    return picture;
}

Elements elementsOfScalars(Array scalars, ElementType type, UnheldValues* unheld) {
    Shape shape = scalars.shape;
    // An array of float3 that was saved straight from memory has four columns.
    const std::size_t given = type.lanes == 3 && shape.size() > 1 && shape.back() == 4 ? 4 : type.lanes;
    if (shape.back() % given != 0) {
        throw Error(fmt::format("its shape is {}, and the last size is no multiple of the lanes of `{}`",
                                formatShape(shape), type.name()));
    }
    shape.back() /= given;
    if (given > 1 && shape.size() > 1 && shape.back() == 1) {
        shape.pop_back();
    }
    if (scalars.type.scalar == type.scalar && given == type.storedLanes()) {
        return {shape, std::move(scalars.bytes)};
    }
    Elements elements{shape, std::vector<std::byte>(volumeOf(shape, type.size()))};
    const std::size_t fromSize = scalars.type.size();
    const std::size_t toSize = sizeOf(type.scalar);
    const std::size_t count = volumeOf(shape);
    try {
        for (std::size_t element = 0; element < count; ++element) {
            for (std::size_t lane = 0; lane < type.lanes; ++lane) {
                const Number number =
                    loadNumber(scalars.type.scalar, &scalars.bytes[(element * given + lane) * fromSize]);
                storeNumber(number, type.scalar, &elements.bytes[(element * type.storedLanes() + lane) * toSize]);
                if (unheld != nullptr) {
                    unheld->note(number, type.scalar, !isFloating(scalars.type.scalar));
                }
            }
        }
    } catch (const Error& error) {
        throw Error(fmt::format(R"({}; if the host passes the data as it is, say type = "{}")", error.what(),
                                ElementType{scalars.type.scalar, type.lanes}.name()));
    }
    return elements;
}

Elements decodeDataFile(const std::string& file, const std::string& extension, const ElementLayout& layout,
                        const Shape& wanted, UnheldValues* unheld) {
    const bool isPng = extension == ".png";
    const bool isPicture = isPng || extension == ".pgm" || extension == ".ppm" || extension == ".pnm";
    if (!isPicture && extension != ".npy") {
        const auto* start = reinterpret_cast<const std::byte*>(file.data());
        return elementsOfBytes({start, start + file.size()}, layout);
    }
    Array array = isPng ? decodePng(file) : isPicture ? decodeNetpbm(file) : decodeNpy(file);
    if (!layout.type) {
        if (array.type.scalar != Scalar::UChar) {
            throw Error(fmt::format("it holds `{}`, but a struct is read from bytes", array.type.name()));
        }
        return elementsOfBytes(std::move(array.bytes), layout);
    }
    if (isPicture) {
        constexpr std::size_t pngColorTypeOffset = 25;
        array = adaptPicture(std::move(array), isPng ? file[pngColorTypeOffset] : -1, *layout.type, wanted);
    }
    return elementsOfScalars(std::move(array), *layout.type, unheld);
}

}  // namespace

Elements readDataFile(const std::filesystem::path& path, const ElementLayout& layout, const Shape& wanted,
                      UnheldValues* unheld) {
    const std::string extension = extensionOf(path);
    try {
        for (const char* other : {".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".gif", ".webp", ".npz", ".csv", ".txt"}) {
            if (extension == other) {
                throw Error("this format is not read; use NPY, PNG, PGM or PPM, or .raw for the bytes as they are");
            }
        }
        return decodeDataFile(readLimitedFile(path, limits::bufferBytes), extension, layout, wanted, unheld);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path.filename().string(), error.what()));
    }
}

void writeDataFile(const std::filesystem::path& path, const Array& array) {
    const std::string extension = extensionOf(path);
    if (extension == ".png" || extension == ".npy") {
        writeFileAtomically(path, extension == ".png" ? encodePng(array) : encodeNpy(array));
    } else {
        writeFileAtomically(path, {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()});
    }
}

}  // namespace clcheck
