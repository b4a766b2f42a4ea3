#include "cases/references/reference_view.hpp"

#include <fmt/format.h>

#include "core/support/text.hpp"
#include "diagnose/compare/value_grid.hpp"

namespace clcheck {

ReferenceView::ReferenceView(std::string name, const Array& array, const BufferLayout& layout, bool byLane)
    : name_(std::move(name)) {
    const ValueGrid grid(array, layout);
    const std::size_t lanes = byLane ? array.type.storedLanes() : 1;
    extents_ = grid.shape();
    strides_.assign(extents_.size(), lanes);
    for (std::size_t dimension = extents_.size() - 1; dimension > 0; --dimension) {
        strides_[dimension - 1] = strides_[dimension] * extents_[dimension];
    }
    if (layout.rowLength != 0) {
        extents_.back() = layout.rowLength;
    }
    if (byLane) {
        extents_.push_back(array.type.lanes);
        strides_.push_back(1);
    }
    // Args::input gives a view of const elements.
    data = const_cast<std::byte*>(array.bytes.data());
    size = grid.elementCount() * lanes;
    rank = extents_.size();
    extents = extents_.data();
    strides = strides_.data();
    rowSize = grid.rowLength() * lanes;
    padding = (grid.pitch() - grid.rowLength()) * lanes;
}

void ReferenceView::rejectFlat(std::int64_t index, detail::Site site) const {
    throw ReferenceMisuse{
        fmt::format("{}[{}] is out of bounds: `{}` has {}", name_, index, name_, counted(size, "element")), site};
}

void ReferenceView::rejectIndices(std::initializer_list<std::int64_t> indices, detail::Site site) const {
    throw ReferenceMisuse{fmt::format("{}({}) {}: `{}` has the shape [{}]", name_, fmt::join(indices, ", "),
                                      indices.size() == rank ? "is out of bounds" : "has the wrong number of indices",
                                      name_, fmt::join(extents_, ", ")),
                          site};
}

void ReferenceView::rejectDimension(std::int64_t dimension, detail::Site site) const {
    throw ReferenceMisuse{
        fmt::format("`{}` has no dimension {}: its shape is [{}]", name_, dimension, fmt::join(extents_, ", ")), site};
}

}  // namespace clcheck
