#include "core/data/element_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

void appendSlots(const Field& field, std::vector<NumberSlot>& slots) {
    for (std::size_t item = 0; item < field.count; ++item) {
        for (unsigned lane = 0; lane < field.type.lanes; ++lane) {
            const std::size_t offset = field.offset + item * field.type.size() + lane * sizeOf(field.type.scalar);
            slots.push_back({offset, field.type.scalar, field.name});
        }
    }
}

}  // namespace

ElementLayout ElementLayout::of(ElementType type) {
    ElementLayout layout{.name = type.name(), .type = type, .size = type.size()};
    appendSlots({.type = type}, layout.slots);
    return layout;
}

ElementLayout ElementLayout::of(const ValueType& type) {
    if (type.element || type.size == 0) {
        return of(type.element.value_or(ElementType{}));
    }
    ElementLayout layout{.name = type.spelling, .fields = type.fields, .size = type.size};
    if (layout.fields.empty()) {
        layout.fields.push_back({.name = "bytes", .count = type.size});
    }
    for (const auto& field : layout.fields) {
        appendSlots(field, layout.slots);
    }
    return layout;
}

void ElementLayout::requireField(const std::string& field) const {
    std::vector<std::string> names;
    for (const auto& known : fields) {
        if (known.name == field) {
            return;
        }
        names.push_back(known.name);
    }
    throw Error(fmt::format("`{}` has no field '{}'; {}", name, field, suggestName(field, names)));
}

}  // namespace clcheck
