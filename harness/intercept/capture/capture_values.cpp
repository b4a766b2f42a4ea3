#include "intercept/capture/capture_values.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>

#include "core/support/error.hpp"

namespace clcheck::layer {
namespace {

template <typename Number>
std::optional<std::string> exactNumber(const std::vector<std::byte>& bytes) {
    Number value{};
    std::memcpy(&value, bytes.data(), sizeof value);
    if constexpr (std::is_floating_point_v<Number>) {
        // A case reads the digits as a double, and rounds that again.
        std::string digits = fmt::format("{}", value);
        double read = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), read);
        digits += digits.find_first_of(".e") == std::string::npos ? ".0" : "";
        return std::isfinite(value) && static_cast<Number>(read) == value ? std::optional(digits) : std::nullopt;
    } else {
        return std::in_range<std::int64_t>(value) ? std::optional(std::to_string(value)) : std::nullopt;
    }
}

std::optional<std::string> exactNumber(Scalar type, const std::vector<std::byte>& bytes) {
    using Speller = std::optional<std::string> (*)(const std::vector<std::byte>&);
    const std::map<Scalar, Speller> spellers{
        {Scalar::Char, exactNumber<std::int8_t>},   {Scalar::UChar, exactNumber<std::uint8_t>},
        {Scalar::Short, exactNumber<std::int16_t>}, {Scalar::UShort, exactNumber<std::uint16_t>},
        {Scalar::Int, exactNumber<std::int32_t>},   {Scalar::UInt, exactNumber<std::uint32_t>},
        {Scalar::Long, exactNumber<std::int64_t>},  {Scalar::ULong, exactNumber<std::uint64_t>},
        {Scalar::Float, exactNumber<float>},        {Scalar::Double, exactNumber<double>}};
    return spellers.contains(type) && bytes.size() == sizeOf(type) ? spellers.at(type)(bytes) : std::nullopt;
}

/// A number where one gives the same bits, else the bytes.
std::string valueEntry(const ValueType& type, const std::vector<std::byte>& bytes) {
    if (type.element && type.element->lanes == 1) {
        if (const auto number = exactNumber(type.element->scalar, bytes)) {
            return *number;
        }
    }
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    return fmt::format(R"({{ bytes = "{:02x}" }})", fmt::join(first, first + bytes.size(), ""));
}

std::string samplerEntry(const SavedSampler& sampler) {
    const std::map<cl_addressing_mode, std::string_view> modes{{CL_ADDRESS_NONE, "none"},
                                                               {CL_ADDRESS_CLAMP_TO_EDGE, "clamp_to_edge"},
                                                               {CL_ADDRESS_CLAMP, "clamp"},
                                                               {CL_ADDRESS_REPEAT, "repeat"},
                                                               {CL_ADDRESS_MIRRORED_REPEAT, "mirrored_repeat"}};
    return fmt::format(R"({{ sampler = {{ normalized = {}, addressing = "{}", filter = "{}" }} }})",
                       sampler.isNormalized, modes.at(sampler.addressing),
                       sampler.filter == CL_FILTER_LINEAR ? "linear" : "nearest");
}

}  // namespace

std::string tomlString(std::string_view text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

std::string tomlKey(std::string_view name) {
    const bool isBare = std::ranges::all_of(name, [](unsigned char letter) { return letter < 128 && letter != '$'; });
    return isBare ? std::string(name) : tomlString(name);
}

std::string entryWithoutMemory(const Parameter& parameter, const SavedArgument& argument) {
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
        return valueEntry(parameter.type, value->bytes);
    }
    if (const auto* local = std::get_if<LocalArgument>(&argument)) {
        return fmt::format("{{ local = {} }}", local->size);
    }
    const auto* sampler = std::get_if<SavedSampler>(&argument);
    return sampler != nullptr ? samplerEntry(*sampler) : "{ null = true }";
}

std::string rangeLines(const Range& range) {
    const auto line = [&](std::string_view key, const std::array<std::size_t, 3>& sizes) {
        return fmt::format("{} = [{}]\n", key, fmt::join(sizes.begin(), sizes.begin() + range.dimensions, ", "));
    };
    return line("global", range.global) + (range.local ? line("local", *range.local) : "") +
           (range.offset == Range{}.offset ? "" : line("offset", range.offset));
}

PixelFormat pixelFormatOf(const cl_image_format& format) {
    const std::map<cl_channel_order, std::pair<std::string_view, unsigned>> orders{
        {CL_R, {"r", 1}},      {CL_A, {"a", 1}},   {CL_INTENSITY, {"intensity", 1}}, {CL_LUMINANCE, {"luminance", 1}},
        {CL_RG, {"rg", 2}},    {CL_RA, {"ra", 2}}, {CL_RGBA, {"rgba", 4}},           {CL_BGRA, {"bgra", 4}},
        {CL_ARGB, {"argb", 4}}};
    const std::map<cl_channel_type, std::pair<std::string_view, Scalar>> types{
        {CL_SNORM_INT8, {"snorm_int8", Scalar::Char}},           {CL_SNORM_INT16, {"snorm_int16", Scalar::Short}},
        {CL_UNORM_INT8, {"unorm_int8", Scalar::UChar}},          {CL_UNORM_INT16, {"unorm_int16", Scalar::UShort}},
        {CL_SIGNED_INT8, {"signed_int8", Scalar::Char}},         {CL_SIGNED_INT16, {"signed_int16", Scalar::Short}},
        {CL_SIGNED_INT32, {"signed_int32", Scalar::Int}},        {CL_UNSIGNED_INT8, {"unsigned_int8", Scalar::UChar}},
        {CL_UNSIGNED_INT16, {"unsigned_int16", Scalar::UShort}}, {CL_UNSIGNED_INT32, {"unsigned_int32", Scalar::UInt}},
        {CL_HALF_FLOAT, {"half_float", Scalar::Half}},           {CL_FLOAT, {"float", Scalar::Float}}};
    if (!orders.contains(format.image_channel_order) || !types.contains(format.image_channel_data_type)) {
        throw Error(fmt::format("a case cannot hold an image of channel order {:#x} and type {:#x}",
                                format.image_channel_order, format.image_channel_data_type));
    }
    const auto [order, lanes] = orders.at(format.image_channel_order);
    const auto [type, scalar] = types.at(format.image_channel_data_type);
    return {{scalar, lanes}, fmt::format(R"(channel_order = "{}", channel_type = "{}")", order, type)};
}

}  // namespace clcheck::layer
