#include "cases/read/image_format.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

namespace clcheck {
namespace {

struct NamedConstant {
    std::string_view name;
    std::uint32_t value;
    std::size_t measure = 0;  ///< Each table says of what.
};

using Constants = std::span<const NamedConstant>;

// The measure is the number of sizes in the shape.
constexpr auto imageTypes = std::to_array<NamedConstant>({{"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
                                                          {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
                                                          {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                                          {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
                                                          {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
                                                          {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3}});

// The measure is the number of values in a pixel. RGB exists only packed into one.
constexpr auto channelOrders = std::to_array<NamedConstant>({{"r", CL_R, 1},
                                                             {"rg", CL_RG, 2},
                                                             {"rgba", CL_RGBA, 4},
                                                             {"a", CL_A, 1},
                                                             {"ra", CL_RA, 2},
                                                             {"rgb", CL_RGB, 1},
                                                             {"rgbx", CL_RGBx, 1},
                                                             {"bgra", CL_BGRA, 4},
                                                             {"argb", CL_ARGB, 4},
                                                             {"abgr", CL_ABGR, 4},
                                                             {"srgba", CL_sRGBA, 4},
                                                             {"sbgra", CL_sBGRA, 4},
                                                             {"intensity", CL_INTENSITY, 1},
                                                             {"luminance", CL_LUMINANCE, 1}});

// The measure is the size of a value in bytes.
constexpr auto channelTypes = std::to_array<NamedConstant>({{"unorm_int8", CL_UNORM_INT8, 1},
                                                            {"unorm_int16", CL_UNORM_INT16, 2},
                                                            {"snorm_int8", CL_SNORM_INT8, 1},
                                                            {"snorm_int16", CL_SNORM_INT16, 2},
                                                            {"unsigned_int8", CL_UNSIGNED_INT8, 1},
                                                            {"unsigned_int16", CL_UNSIGNED_INT16, 2},
                                                            {"unsigned_int32", CL_UNSIGNED_INT32, 4},
                                                            {"signed_int8", CL_SIGNED_INT8, 1},
                                                            {"signed_int16", CL_SIGNED_INT16, 2},
                                                            {"signed_int32", CL_SIGNED_INT32, 4},
                                                            {"half_float", CL_HALF_FLOAT, 2},
                                                            {"float", CL_FLOAT, 4},
                                                            {"unorm_short_565", CL_UNORM_SHORT_565, 2},
                                                            {"unorm_short_555", CL_UNORM_SHORT_555, 2},
                                                            {"unorm_int_101010", CL_UNORM_INT_101010, 4}});

constexpr auto addressingModes = std::to_array<NamedConstant>({{"none", CL_ADDRESS_NONE},
                                                               {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                               {"clamp", CL_ADDRESS_CLAMP},
                                                               {"repeat", CL_ADDRESS_REPEAT},
                                                               {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}});

constexpr auto filterModes =
    std::to_array<NamedConstant>({{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}});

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

const NamedConstant& constantWithValue(Constants constants, std::uint32_t value) {
    return *std::find_if(constants.begin(), constants.end(), [&](const auto& each) { return each.value == value; });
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

std::string ImageFormat::name() const {
    return fmt::format("{}, {}", constantWithValue(channelOrders, channelOrder).name,
                       constantWithValue(channelTypes, channelType).name);
}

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
