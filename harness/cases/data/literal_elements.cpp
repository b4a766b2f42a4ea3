#include "cases/data/literal_elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/data/data_file.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

Elements elementsOfNumbers(const std::vector<Number>& numbers, const ElementLayout& layout, const Shape& wanted,
                           UnheldValues* unheld) {
    // Someone who lists the fourth lane of each 3-vector shows it by the count.
    const bool listsPadding =
        layout.type && layout.type->lanes == 3 && !wanted.empty() && numbers.size() == volumeOf(wanted, 4);
    const std::size_t perElement = listsPadding ? 4 : layout.slots.size();
    if (numbers.empty() || numbers.size() % perElement != 0) {
        throw Error(fmt::format("a `{}` takes {}, but the list has {}", layout.name, counted(perElement, "number"),
                                grouped(numbers.size())));
    }
    Elements elements{{numbers.size() / perElement}};
    elements.bytes.resize(volumeOf(elements.shape, layout.size));
    const bool areWhole = std::ranges::all_of(numbers, [](Number number) { return number == std::trunc(number); });
    for (std::size_t element = 0; element < elements.shape[0]; ++element) {
        for (std::size_t index = 0; index < layout.slots.size(); ++index) {
            const NumberSlot& slot = layout.slots[index];
            const Number number = numbers[element * perElement + index];
            storeNumber(number, slot.scalar, &elements.bytes[element * layout.size + slot.offset]);
            if (unheld != nullptr) {
                unheld->note(number, slot.scalar, areWhole && looksLikeInteger(number));
            }
        }
    }
    return elements;
}

void storeRecord(const Record& record, const ElementLayout& layout, std::byte* target) {
    for (const auto& entry : record) {
        const std::string& field = entry.first;
        const std::vector<Number>& numbers = entry.second;
        layout.requireField(field);
        const auto belongs = [&](const NumberSlot& slot) { return slot.field == field; };
        const auto first = std::find_if(layout.slots.begin(), layout.slots.end(), belongs);
        const auto count = static_cast<std::size_t>(std::count_if(first, layout.slots.end(), belongs));
        if (numbers.size() != count && numbers.size() != 1) {
            throw Error(
                fmt::format("the field '{}' takes {}, not {}", field, counted(count, "number"), numbers.size()));
        }
        for (std::size_t index = 0; index < count; ++index) {
            storeNumber(numbers[index % numbers.size()], first[index].scalar, target + first[index].offset);
        }
    }
}

Elements elementsOfRecords(const std::vector<Record>& records, const ElementLayout& layout) {
    if (layout.type) {
        throw Error(fmt::format("a table gives the fields of a struct, but this is a `{}`", layout.name));
    }
    Elements elements{{records.size()}};
    elements.bytes.resize(volumeOf(elements.shape, layout.size));
    for (std::size_t index = 0; index < records.size(); ++index) {
        storeRecord(records[index], layout, &elements.bytes[index * layout.size]);
    }
    return elements;
}

}  // namespace

Elements literalElements(const Contents& contents, const ElementLayout& layout, const Shape& wanted,
                         UnheldValues* unheld) {
    if (const auto* numbers = std::get_if<std::vector<Number>>(&contents.source)) {
        return elementsOfNumbers(*numbers, layout, wanted, unheld);
    }
    if (const auto* records = std::get_if<std::vector<Record>>(&contents.source)) {
        return elementsOfRecords(*records, layout);
    }
    if (const auto* bytes = std::get_if<std::vector<std::byte>>(&contents.source)) {
        if (bytes->size() != layout.size) {
            throw Error(
                fmt::format("a `{}` takes {}, not {}", layout.name, counted(layout.size, "byte"), bytes->size()));
        }
        return {{1}, *bytes};
    }
    return readDataFile(std::get<DataFile>(contents.source).path, layout, wanted, unheld);
}

}  // namespace clcheck
