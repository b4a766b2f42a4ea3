#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/support/opencl_types.hpp"

namespace clcheck {

// The names that case files give to the constants of images and samplers.

struct NamedConstant {
    std::string_view name;
    std::uint32_t value;
    std::size_t measure = 0;  ///< Each table says of what.
};

using Constants = std::span<const NamedConstant>;

// The measure is the number of sizes in the shape.
inline constexpr auto imageTypes = std::to_array<NamedConstant>({{"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
                                                                 {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
                                                                 {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                                                 {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
                                                                 {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
                                                                 {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3}});

// The measure is the number of values in a pixel. RGB exists only packed into one.
inline constexpr auto channelOrders = std::to_array<NamedConstant>({{"r", CL_R, 1},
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
inline constexpr auto channelTypes = std::to_array<NamedConstant>({{"unorm_int8", CL_UNORM_INT8, 1},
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

inline constexpr auto addressingModes = std::to_array<NamedConstant>({{"none", CL_ADDRESS_NONE},
                                                                      {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                                      {"clamp", CL_ADDRESS_CLAMP},
                                                                      {"repeat", CL_ADDRESS_REPEAT},
                                                                      {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}});

inline constexpr auto filterModes =
    std::to_array<NamedConstant>({{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}});

/// Throws Error when the table lacks it.
const NamedConstant& constantWithValue(Constants constants, std::uint32_t value);

}  // namespace clcheck
