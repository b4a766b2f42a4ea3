#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "core/data/array.hpp"

namespace clcheck {

/// Slice, row and column.
using GridPoint = std::array<std::size_t, 3>;

/// A shape of any rank as a person would picture it: slices of rows of cells.
struct Grid {
    GridPoint extent{1, 1, 1};
    std::size_t channels = 1;  ///< Elements per cell: 3 for the shape [height, width, 3].

    [[nodiscard]] std::size_t depth() const { return extent[0]; }
    [[nodiscard]] std::size_t height() const { return extent[1]; }
    [[nodiscard]] std::size_t width() const { return extent[2]; }
    [[nodiscard]] std::size_t cells() const { return depth() * height() * width(); }
    [[nodiscard]] std::size_t cellAt(const GridPoint& point) const {
        return (point[0] * height() + point[1]) * width() + point[2];
    }
    [[nodiscard]] GridPoint pointOf(std::size_t cell) const {
        return {cell / width() / height(), cell / width() % height(), cell % width()};
    }
};

Grid gridOf(const Array& array);

/// The subscripts of a flat index, such as "[3, 17]".
std::string subscriptsOf(std::size_t index, const std::vector<std::size_t>& shape);

}  // namespace clcheck
