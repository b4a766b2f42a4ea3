#include "cases/write/toml_values.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "engine/recording/image_constants.hpp"

namespace clcheck {
namespace {

/// Empty unless numbers give the same bytes, but for the padding.
std::string numbersOfValue(const ElementLayout& element, const std::vector<std::byte>& bytes) {
    if (bytes.size() != element.size || std::ranges::count(element.fields, true, &Field::isOverlaid) != 0) {
        return {};
    }
    std::vector<std::pair<std::string, std::vector<std::string>>> fields;
    for (const NumberSlot& slot : element.slots) {
        const Number number = loadNumber(slot.scalar, &bytes[slot.offset]);
        if (!std::isfinite(number)) {
            return {};
        }
        if (fields.empty() || fields.back().first != slot.field) {
            fields.emplace_back().first = slot.field;
        }
        fields.back().second.push_back(tomlNumber(number, slot.scalar));
    }
    std::vector<std::string> texts;
    for (const auto& [name, numbers] : fields) {
        const std::string text = numbers.size() == 1 ? numbers.front() : fmt::format("[{}]", fmt::join(numbers, ", "));
        texts.push_back(element.type ? text : fmt::format("{} = {}", tomlKey(name), text));
    }
    return element.type ? texts.front() : fmt::format("{{ value = {{ {} }} }}", fmt::join(texts, ", "));
}

std::string valueEntry(const Parameter& parameter, const std::vector<std::byte>& bytes) {
    const ValueType& type = parameter.type;
    const std::string numbers =
        type.element || !type.fields.empty() ? numbersOfValue(ElementLayout::of(type), bytes) : "";
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    return !numbers.empty() ? numbers
                            : fmt::format(R"({{ bytes = "{:02x}" }})", fmt::join(first, first + bytes.size(), ""));
}

}  // namespace

std::string tomlString(const std::string& text) {
    const toml::value<std::string> value(text);
    std::ostringstream stream;
    stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string tomlKey(const std::string& name) {
    const bool isBare = !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
        return letter < 128 && (std::isalnum(letter) != 0 || letter == '_' || letter == '-');
    });
    return isBare ? name : tomlString(name);
}

std::string tomlNumber(Number number, Scalar type) {
    if (!isFloating(type)) {
        return number < 0x1p63L ? std::to_string(static_cast<std::int64_t>(number))
                                : tomlString(std::to_string(static_cast<std::uint64_t>(number)));
    }
    // A case reads the digits as a double, and rounds that again.
    std::string digits = fmt::format("{}", static_cast<float>(number));
    double read = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), read);
    if (type == Scalar::Double || static_cast<float>(read) != number || std::abs(read) > rangeOf(type).high) {
        digits = fmt::format("{}", static_cast<double>(number));
    }
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string toleranceKeys(const Tolerance& tolerance) {
    std::vector<std::string> keys;
    for (const auto& [key, limit] : {std::pair("abs", tolerance.absolute), {"rel", tolerance.relative}}) {
        if (limit) {
            keys.push_back(
                fmt::format("{} = {}", key, std::isfinite(*limit) ? tomlNumber(*limit, Scalar::Double) : "inf"));
        }
    }
    if (tolerance.ulp) {
        keys.push_back("ulp = " + std::to_string(*tolerance.ulp));
    }
    if (tolerance.addsLimits) {
        keys.emplace_back("add = true");
    }
    return fmt::to_string(fmt::join(keys, ", "));
}

std::string entryWithoutMemory(const Parameter& parameter, const Binding& binding) {
    if (const auto* value = std::get_if<HostValue>(&binding)) {
        return valueEntry(parameter, value->contents.bytes);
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

std::string rangeLines(const Range& range, const std::map<std::size_t, std::string>& globalTexts) {
    const auto line = [&](std::string_view key, const auto& sizes) {
        return fmt::format("{} = [{}]\n", key, fmt::join(sizes.begin(), sizes.begin() + range.dimensions, ", "));
    };
    std::array<std::string, 3> global;
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        global.at(axis) = globalTexts.contains(axis) ? globalTexts.at(axis) : std::to_string(range.global.at(axis));
    }
    return line("global", global) + (range.local ? line("local", *range.local) : "") +
           (range.offset == Range{}.offset ? "" : line("offset", range.offset));
}

}  // namespace clcheck
