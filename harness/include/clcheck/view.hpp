#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "types.hpp"

namespace clcheck {
namespace detail {

/// Any integer, with the place where it was written: an operator cannot take that as a default argument.
struct Index {
    std::int64_t value;
    Site site;

    template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>>>
    Index(Integer index, Site where = Site::here()) : value(static_cast<std::int64_t>(index)), site(where) {}
};

/// A buffer as one view sees it. Everything is counted in the view's elements.
struct Geometry {
    void* data = nullptr;
    std::size_t size = 0;
    std::size_t rank = 0;
    const std::size_t* extents = nullptr;
    const std::size_t* strides = nullptr;
    std::size_t rowSize = 0;  ///< Data and padding alternate in runs of these two sizes.
    std::size_t padding = 0;

    /// These throw. GCC ignores [[noreturn]] on a virtual call, so callers say it again.
    [[noreturn]] virtual void rejectFlat(std::int64_t index, Site site) const = 0;
    [[noreturn]] virtual void rejectIndices(std::initializer_list<std::int64_t> indices, Site site) const = 0;
    [[noreturn]] virtual void rejectDimension(std::int64_t dimension, Site site) const = 0;

protected:
    ~Geometry() = default;
};

}  // namespace detail

/// The elements of a buffer, without the padding of pitched rows. A bad index ends the reference with a finding.
template <typename T>
class View {
    using Index = detail::Index;

public:
    explicit View(const detail::Geometry& geometry) : geometry_(&geometry), data_(static_cast<T*>(geometry.data)) {}

    [[nodiscard]] std::size_t size() const { return geometry_->size; }
    [[nodiscard]] std::size_t rank() const { return geometry_->rank; }

    /// Dimension 0 is the slowest.
    [[nodiscard]] std::int64_t extent(Index dimension) const {
        if (static_cast<std::size_t>(dimension.value) >= rank()) {
            geometry_->rejectDimension(dimension.value, dimension.site);
            __builtin_unreachable();
        }
        return static_cast<std::int64_t>(geometry_->extents[dimension.value]);
    }

    T& operator[](Index flat) const {
        const auto index = static_cast<std::size_t>(flat.value);
        if (index >= size()) {
            geometry_->rejectFlat(flat.value, flat.site);
            __builtin_unreachable();
        }
        return data_[geometry_->padding == 0 ? index : index + index / geometry_->rowSize * geometry_->padding];
    }

    T& operator()(Index x) const { return at(x.site, x.value); }
    T& operator()(Index y, Index x) const { return at(x.site, y.value, x.value); }
    T& operator()(Index z, Index y, Index x) const { return at(x.site, z.value, y.value, x.value); }
    T& operator()(Index w, Index z, Index y, Index x) const { return at(x.site, w.value, z.value, y.value, x.value); }

private:
    template <typename... Indices>
    [[nodiscard]] T& at(detail::Site site, Indices... indices) const {
        std::size_t dimension = 0;
        std::size_t offset = 0;
        const auto advance = [&](std::size_t index) {
            offset += index * geometry_->strides[dimension];
            return index < geometry_->extents[dimension++];
        };
        if (rank() != sizeof...(indices) || !(advance(static_cast<std::size_t>(indices)) && ...)) {
            geometry_->rejectIndices({indices...}, site);
            __builtin_unreachable();
        }
        return data_[offset];
    }

    const detail::Geometry* geometry_;
    T* data_;
};

}  // namespace clcheck
