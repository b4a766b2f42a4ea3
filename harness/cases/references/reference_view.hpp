#pragma once

#include <clcheck/view.hpp>
#include <string>
#include <vector>

#include "core/data/array.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

/// Ends a reference. It is no std::exception, so that the reference's own handlers let it pass.
struct ReferenceMisuse {
    std::string message;
    detail::Site site;
};

/// The side of a clcheck::View that lives in clcheck.
class ReferenceView final : public detail::Geometry {
public:
    /// With `byLane`, a buffer of vectors is seen as scalars, in one more dimension.
    ReferenceView(std::string name, const Array& array, const BufferLayout& layout, bool byLane);
    ReferenceView(const ReferenceView&) = delete;
    ReferenceView& operator=(const ReferenceView&) = delete;

    [[noreturn]] void rejectFlat(std::int64_t index, detail::Site site) const override;
    [[noreturn]] void rejectIndices(std::initializer_list<std::int64_t> indices, detail::Site site) const override;
    [[noreturn]] void rejectDimension(std::int64_t dimension, detail::Site site) const override;

private:
    std::string name_;
    std::vector<std::size_t> extents_;
    std::vector<std::size_t> strides_;
};

}  // namespace clcheck
