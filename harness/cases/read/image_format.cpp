#include "cases/read/image_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "engine/recording/image_constants.hpp"

namespace clcheck {
namespace {

std::uint32_t readConstant(const Node& node, Constants constants) {
    Node spelling = node;
    std::transform(node.asText().begin(), node.text.end(), spelling.text.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    if (spelling.text.starts_with("cl_")) {
        spelling.text.erase(0, 3);
    }
    std::vector<std::string> names;
    for (const auto& constant : constants) {
        names.emplace_back(constant.name);
    }
    return constants[spelling.asChoice(names)].value;
}

const NamedConstant& imageTypeCalled(const std::string& spelling) {
    for (const auto& type : imageTypes) {
        if (spelling.find(type.name) != std::string::npos) {
            return type;
        }
    }
    throw Error(fmt::format("a case cannot pass an `{}`", spelling));
}

std::uint32_t defaultChannelOrder(ElementType pixel) {
    if (pixel.lanes == 3 || pixel.lanes > 4) {
        throw Error(fmt::format("a pixel has 1, 2 or 4 channels, so it cannot be a `{}`", pixel.name()));
    }
    return channelOrders[pixel.lanes / 2].value;
}

std::uint32_t defaultChannelType(Scalar scalar) {
    switch (scalar) {
        case Scalar::Float:
            return CL_FLOAT;
        case Scalar::Half:
            return CL_HALF_FLOAT;
        case Scalar::Int:
            return CL_SIGNED_INT32;
        case Scalar::UInt:
            return CL_UNSIGNED_INT32;
        default:
            break;
    }
    if (sizeOf(scalar) == 8) {
        throw Error(fmt::format("an image cannot hold `{}`", nameOf(scalar)));
    }
    const bool isSigned = isSignedInteger(scalar);
    throw Error(fmt::format(R"(add channel_type = "{0}norm_int{1}" for read_imagef, or "{2}_int{1}" for read_image{3})",
                            isSigned ? "s" : "u", 8 * sizeOf(scalar), isSigned ? "signed" : "unsigned",
                            isSigned ? "i" : "ui"));
}

}  // namespace

std::uint32_t readChannelOrder(const Node& node) {
    return readConstant(node, channelOrders);
}

std::uint32_t readChannelType(const Node& node) {
    return readConstant(node, channelTypes);
}

SamplerSpec readSampler(const Node& table) {
    table.allowKeys({"normalized", "addressing", "filter"});
    const Node* normalized = table.find("normalized");
    const Node* addressing = table.find("addressing");
    const Node* filter = table.find("filter");
    return {normalized != nullptr && normalized->asBoolean(),
            addressing == nullptr ? CL_ADDRESS_CLAMP_TO_EDGE : readConstant(*addressing, addressingModes),
            filter == nullptr ? CL_FILTER_NEAREST : readConstant(*filter, filterModes)};
}

std::size_t imageRank(const std::string& imageType) {
    return imageTypeCalled(imageType).measure;
}

ImageFormat chooseImageFormat(const std::string& imageType, const BufferSpec& spec, ElementType pixel,
                              const Shape& shape) {
    const NamedConstant& type = imageTypeCalled(imageType);
    if (shape.size() != type.measure) {
        throw Error(fmt::format("an `{}` has {} in its shape, not {}; the channels are the lanes of 'type'", type.name,
                                type.measure == 1 ? "one size" : fmt::format("{} sizes", type.measure),
                                formatShape(shape)));
    }
    const ImageFormat format{type.value, spec.channelOrder ? *spec.channelOrder : defaultChannelOrder(pixel),
                             spec.channelType ? *spec.channelType : defaultChannelType(pixel.scalar)};
    if (constantWithValue(channelOrders, format.channelOrder).measure != pixel.lanes ||
        constantWithValue(channelTypes, format.channelType).measure != sizeOf(pixel.scalar)) {
        throw Error(fmt::format("a `{}` is not a pixel of the format {}", pixel.name(), format.name()));
    }
    return format;
}

}  // namespace clcheck
