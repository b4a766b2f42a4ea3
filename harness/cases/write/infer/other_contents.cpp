#include "cases/write/infer/other_contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/write/toml_values.hpp"
#include "core/data/number.hpp"

namespace clcheck {
namespace {

struct FieldSummary {
    Scalar scalar = Scalar::UChar;
    NumberRange range{HUGE_VALL, -HUGE_VALL};
    bool isFinite = true;
};

/// A single value gives a range of its sign that is no larger, unless it is so small that there would be too few.
NumberRange widened(const FieldSummary& field) {
    constexpr Number fewIntegers = 9;
    const auto [low, high] = field.range;
    if (low != high) {
        return field.range;
    }
    const Number size = std::abs(low);
    NumberRange range{size / 2, size == 0 ? 1 : size};
    if (!isFloating(field.scalar)) {
        range = size <= fewIntegers ? NumberRange{std::min<Number>(size, 1), fewIntegers}
                                    : NumberRange{std::floor(size / 2), size};
    }
    return low < 0 ? NumberRange{-range.high, -range.low} : range;
}

std::string rangeKey(const FieldSummary& field) {
    const auto [low, high] = widened(field);
    return fmt::format("range = [{}, {}]", tomlNumber(low, field.scalar), tomlNumber(high, field.scalar));
}

}  // namespace

ContentsSummary summarizeContents(std::span<const std::byte> bytes, const ElementLayout& element,
                                  bool skipsFourthLane) {
    std::map<std::string, FieldSummary> fields;
    bool isAscending = element.slots.size() == 1 && !isFloating(element.slots.front().scalar);
    for (const NumberSlot& slot : std::span(element.slots).first(skipsFourthLane ? 3 : element.slots.size())) {
        FieldSummary& field = fields.try_emplace(slot.field, FieldSummary{slot.scalar}).first->second;
        for (std::size_t offset = slot.offset; offset < bytes.size(); offset += element.size) {
            const Number number = loadNumber(slot.scalar, &bytes[offset]);
            isAscending = isAscending && number >= field.range.high;
            if (std::isfinite(number)) {
                field.range = {std::min(field.range.low, number), std::max(field.range.high, number)};
            } else {
                field.isFinite = false;
            }
        }
    }
    const bool hasNumbers = std::ranges::all_of(
        fields, [](const auto& entry) { return entry.second.range.low <= entry.second.range.high; });
    if (!hasNumbers || std::ranges::count(element.fields, true, &Field::isOverlaid) != 0) {
        return {};
    }
    const FieldSummary& first = fields.begin()->second;
    const bool isUniform = std::ranges::all_of(fields, [&](const auto& entry) {
        return entry.second.isFinite && entry.second.range.low == first.range.low &&
               entry.second.range.high == first.range.low;
    });
    std::vector<std::string> byField;
    byField.reserve(fields.size());
    for (const auto& [name, field] : fields) {
        byField.push_back(fmt::format("{} = {{ {} }}", tomlKey(name), rangeKey(field)));
    }
    return {.likeThese = element.type ? rangeKey(first) : fmt::format("fields = {{ {} }}", fmt::join(byField, ", ")),
            .theSame = isUniform ? "fill = " + tomlNumber(first.range.low, first.scalar) : "",
            .isZero = isUniform && first.range.low == 0,
            .isAscending = isAscending && !isUniform};
}

}  // namespace clcheck
