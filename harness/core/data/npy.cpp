#include "core/data/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

#include "core/data/limits.hpp"
#include "core/data/shape.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npyMagic = "\x93NUMPY";
// In the order of Scalar.
constexpr std::array<std::string_view, 11> npyTypeCodes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                        "i8", "u8", "f2", "f4", "f8"};

std::string_view skipping(std::string_view text, std::string_view letters) {
    return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

/// Splits the header off the front of `file`.
std::string_view takeNpyHeader(std::string_view& file) {
    if (!file.starts_with(npyMagic)) {
        throw Error(file.starts_with("PK") ? "this is an NPZ archive; save one array with numpy.save"
                                           : "this is not an NPY file");
    }
    const std::size_t lengthBytes = file.size() > 6 && file[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    if (file.size() >= 8 + lengthBytes) {
        std::memcpy(&length, file.data() + 8, lengthBytes);
    }
    if (file.size() < 8 + lengthBytes + length) {
        throw Error("the NPY header is cut short");
    }
    const std::string_view header = file.substr(8 + lengthBytes, length);
    file.remove_prefix(8 + lengthBytes + length);
    return header;
}

/// The header is a Python dictionary. This gives the text from the value of `key` onward.
std::string_view npyHeaderValue(std::string_view header, std::string_view key) {
    const std::size_t start = header.find(key);
    if (start == std::string_view::npos) {
        throw Error(fmt::format("the NPY header has no '{}'", key));
    }
    return skipping(skipping(header.substr(start + key.size()), "'\""), ": ");
}

Scalar npyScalar(std::string_view description) {
    if (description.starts_with('[')) {
        throw Error("the array holds records; save array.view('uint8'), or a raw file with array.tofile");
    }
    std::string_view code = skipping(description, "'\"<>|=");
    code = code.substr(0, code.find_first_of("'\""));
    const auto* found = std::find(npyTypeCodes.begin(), npyTypeCodes.end(), code == "b1" ? "u1" : code);
    if (found == npyTypeCodes.end()) {
        throw Error(fmt::format("the NPY type '{}' has no OpenCL counterpart; save integers or floats of up to 64 bits",
                                code.substr(0, 16)));
    }
    return static_cast<Scalar>(found - npyTypeCodes.begin());
}

Shape npyShape(std::string_view text) {
    Shape shape;
    // Python 2 wrote sizes as 3L.
    for (text = skipping(text, "( "); !text.starts_with(')'); text = skipping(text, "L, ")) {
        const auto [end, failure] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
        if (failure != std::errc{}) {
            throw Error("the shape in the NPY header is damaged");
        }
        if (shape.size() > limits::dimensions) {
            throw Error(fmt::format("the array has more dimensions than the limit of {}", limits::dimensions));
        }
        text.remove_prefix(end - text.begin());
    }
    return shape.empty() ? Shape{1} : shape;
}

void copyFromFortranOrder(std::string_view data, Array& array) {
    const std::size_t size = array.type.size();
    Shape strides(array.shape.size(), size);
    for (std::size_t axis = strides.size() - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * array.shape[axis];
    }
    Shape index(array.shape.size());
    std::size_t target = 0;
    for (std::size_t source = 0; source < array.bytes.size(); source += size) {
        std::memcpy(&array.bytes[target], &data[source], size);
        for (std::size_t axis = 0; axis < index.size(); ++axis) {
            target += strides[axis];
            if (++index[axis] < array.shape[axis]) {
                break;
            }
            target -= strides[axis] * std::exchange(index[axis], 0);
        }
    }
}

}  // namespace

Array decodeNpy(std::string_view file) {
    const std::string_view header = takeNpyHeader(file);
    const std::string_view description = npyHeaderValue(header, "descr");
    Array array{.type = {npyScalar(description)}, .shape = npyShape(npyHeaderValue(header, "shape"))};
    const std::size_t size = volumeOf(array.shape, array.type.size());
    if (size == 0) {
        throw Error("the array is empty");
    }
    if (file.size() != size) {
        throw Error(fmt::format("the NPY header promises {} of data, but the file holds {}", counted(size, "byte"),
                                grouped(file.size())));
    }
    array.bytes.resize(size);
    if (npyHeaderValue(header, "fortran_order").starts_with("True")) {
        copyFromFortranOrder(file, array);
    } else {
        std::memcpy(array.bytes.data(), file.data(), size);
    }
    if (skipping(description, "'\"").starts_with('>')) {
        const std::size_t step = array.type.size();
        for (std::byte* value = array.bytes.data(); value != array.bytes.data() + size; value += step) {
            std::reverse(value, value + step);
        }
    }
    return array;
}

std::string encodeNpy(const Array& array) {
    Shape shape = array.shape.empty() ? Shape{array.elementCount()} : array.shape;
    if (array.type.lanes > 1) {
        shape.push_back(array.type.lanes);
    }
    std::string sizes;
    for (const std::size_t size : shape) {
        sizes += fmt::format("{}, ", size);
    }
    const std::size_t scalarSize = sizeOf(array.type.scalar);
    std::string header =
        fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}", scalarSize == 1 ? '|' : '<',
                    npyTypeCodes[static_cast<std::size_t>(array.type.scalar)], sizes);
    // The data starts at a multiple of 64 bytes, after 10 of magic, version and length.
    header += std::string(63 - (10 + header.size()) % 64, ' ') + "\n";

    std::string file(npyMagic);
    file.reserve(10 + header.size() + array.bytes.size());
    file += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    file += header;
    const auto* data = reinterpret_cast<const char*>(array.bytes.data());
    if (array.type.lanes != 3) {
        file.append(data, array.bytes.size());
        return file;
    }
    for (std::size_t offset = 0; offset < array.bytes.size(); offset += 4 * scalarSize) {
        file.append(data + offset, 3 * scalarSize);
    }
    return file;
}

}  // namespace clcheck
