#include "engine/recording/recorded_buffer.hpp"

#include <fmt/core.h>

#include <cstring>

#include "engine/recording/image_constants.hpp"

namespace clcheck {

std::string ImageFormat::name() const {
    return fmt::format("{}, {}", constantWithValue(channelOrders, channelOrder).name,
                       constantWithValue(channelTypes, channelType).name);
}

ElementType ImageFormat::pixel() const {
    const NamedConstant& type = constantWithValue(channelTypes, channelType);
    const auto lanes = static_cast<unsigned>(constantWithValue(channelOrders, channelOrder).measure);
    if (type.name.ends_with("float")) {
        return {channelType == CL_FLOAT ? Scalar::Float : Scalar::Half, lanes};
    }
    const auto scalars = type.name.starts_with('s') ? std::array{Scalar::Char, Scalar::Short, Scalar::Int}
                                                    : std::array{Scalar::UChar, Scalar::UShort, Scalar::UInt};
    return {scalars.at(type.measure / 2), lanes};
}

Array RecordedBuffer::arrayOf(std::vector<std::byte> bytes) const {
    return {contents.type, contents.shape, std::move(bytes)};
}

Array RecordedBuffer::withoutPitch(const std::vector<std::byte>& bytes) const {
    Array tight = arrayOf({});
    std::size_t& row = tight.shape[tight.shape.size() - (element.type ? 1 : 2)];
    const std::size_t rows = byteCount / element.size / row;
    row = rowLength == 0 ? row : rowLength;
    tight.bytes.resize(rows * row * element.size);
    copyRows(bytes, tight.bytes, rows);
    return tight;
}

std::size_t pitchOf(const RecordedBuffer& buffer) {
    const auto& shape = buffer.contents.shape;
    return shape[shape.size() - (buffer.element.type ? 1 : 2)];
}

BufferLayout layoutOf(const RecordedBuffer& buffer) {
    return {buffer.rowLength, buffer.element.fields};
}

void copyRows(const std::vector<std::byte>& from, std::vector<std::byte>& to, std::size_t rows) {
    const std::size_t fromPitch = from.size() / rows;
    const std::size_t toPitch = to.size() / rows;
    for (std::size_t row = 0; row < rows; ++row) {
        std::memcpy(&to[row * toPitch], &from[row * fromPitch], std::min(fromPitch, toPitch));
    }
}

}  // namespace clcheck
