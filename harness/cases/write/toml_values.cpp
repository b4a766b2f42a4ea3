#include "cases/write/toml_values.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

#include "engine/recording/image_constants.hpp"

namespace clcheck {
namespace {

template <typename Value>
std::optional<std::string> exactNumber(const std::vector<std::byte>& bytes) {
    Value value{};
    std::memcpy(&value, bytes.data(), sizeof value);
    if constexpr (std::is_floating_point_v<Value>) {
        // A case reads the digits as a double, and rounds that again.
        std::string digits = fmt::format("{}", value);
        double read = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), read);
        digits += digits.find_first_of(".e") == std::string::npos ? ".0" : "";
        return std::isfinite(value) && static_cast<Value>(read) == value ? std::optional(digits) : std::nullopt;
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

}  // namespace

std::string tomlString(const std::string& text) {
    const toml::value<std::string> value(text);
    std::ostringstream stream;
    stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string tomlKey(const std::string& name) {
    const bool isBare = std::ranges::all_of(name, [](unsigned char letter) { return letter < 128 && letter != '$'; });
    return isBare ? name : tomlString(name);
}

std::string entryWithoutMemory(const Parameter& parameter, const Binding& binding) {
    if (const auto* value = std::get_if<HostValue>(&binding)) {
        return valueEntry(parameter.type, value->contents.bytes);
    }
    if (const auto* local = std::get_if<LocalSpec>(&binding)) {
        return fmt::format("{{ local = {} }}", local->bytes);
    }
    const auto* sampler = std::get_if<SamplerSpec>(&binding);
    return sampler == nullptr
               ? "{ null = true }"
               : fmt::format(R"({{ sampler = {{ normalized = {}, addressing = "{}", filter = "{}" }} }})",
                             sampler->normalized, constantWithValue(addressingModes, sampler->addressing).name,
                             constantWithValue(filterModes, sampler->filter).name);
}

std::string rangeLines(const Range& range) {
    const auto line = [&](std::string_view key, const std::array<std::size_t, 3>& sizes) {
        return fmt::format("{} = [{}]\n", key, fmt::join(sizes.begin(), sizes.begin() + range.dimensions, ", "));
    };
    return line("global", range.global) + (range.local ? line("local", *range.local) : "") +
           (range.offset == Range{}.offset ? "" : line("offset", range.offset));
}

}  // namespace clcheck
