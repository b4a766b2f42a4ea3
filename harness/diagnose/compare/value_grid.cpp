#include "diagnose/compare/value_grid.hpp"

#include <fmt/core.h>

namespace clcheck {
namespace {

void addLanes(std::vector<Slot>& slots, ElementType type, std::size_t offset, const std::string& name) {
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
        const std::string swizzle = type.lanes <= 4 ? fmt::format(".{}", "xyzw"[lane]) : fmt::format(".s{:x}", lane);
        slots.push_back({type.scalar, offset + lane * sizeOf(type.scalar), type.lanes == 1 ? name : name + swizzle});
    }
}

}  // namespace

ValueGrid::ValueGrid(const Array& array, const BufferLayout& layout)
    : shape_(array.shape), elementSize_(array.type.size()) {
    if (layout.fields.empty()) {
        addLanes(slots_, array.type, 0, "");
    } else {
        elementSize_ = shape_.back();
        shape_.pop_back();
    }
    for (const Field& field : layout.fields) {
        for (std::size_t index = 0; index < field.count; ++index) {
            addLanes(slots_, field.type, field.offset + index * field.type.size(),
                     field.count == 1 ? "." + field.name : fmt::format(".{}[{}]", field.name, index));
        }
    }
    pitch_ = rowLength_ = array.bytes.size() / elementSize_;
    if (shape_.empty()) {
        shape_.push_back(pitch_);
    }
    if (layout.rowLength != 0) {
        rows_ = pitch_ / shape_.back();
        pitch_ = shape_.back();
        rowLength_ = layout.rowLength;
    }
}

std::string ValueGrid::subscript(std::size_t element) const {
    std::string indices;
    for (std::size_t dimension = shape_.size() - 1; dimension > 0; --dimension) {
        indices.insert(0, fmt::format(", {}", element % shape_[dimension]));
        element /= shape_[dimension];
    }
    return fmt::format("[{}{}]", element, indices);
}

}  // namespace clcheck
