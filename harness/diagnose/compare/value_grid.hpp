#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "core/data/array.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

/// A scalar within an element: the element itself, a vector's lane or a struct's member.
struct Slot {
    Scalar scalar;
    std::size_t offset;
    std::string suffix;  ///< What follows the element's index in its name, such as ".y".
};

/// Where the values of a buffer lie. An element here is a whole struct, although the Array counts its bytes.
class ValueGrid {
public:
    ValueGrid(const Array& array, const BufferLayout& layout);

    [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
    [[nodiscard]] std::size_t elementSize() const { return elementSize_; }
    /// Without the padding of rows.
    [[nodiscard]] std::size_t elementCount() const { return rows_ * rowLength_; }
    [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
    [[nodiscard]] std::size_t rowLength() const { return rowLength_; }
    [[nodiscard]] std::size_t pitch() const { return pitch_; }

    /// Such as "[3, 17]". Like every index here, `element` counts padding.
    [[nodiscard]] std::string subscript(std::size_t element) const;

    /// Calls `visit(first, count)` for blocks of data in order, each short enough to stay in the processor's cache.
    template <typename Visit>
    void forEachBlock(Visit visit) const {
        constexpr std::size_t longest = 2048;
        for (std::size_t row = 0; row < rows_; ++row) {
            for (std::size_t column = 0; column < rowLength_; column += longest) {
                visit(row * pitch_ + column, std::min(longest, rowLength_ - column));
            }
        }
    }

private:
    std::vector<Slot> slots_;
    std::vector<std::size_t> shape_;
    std::size_t elementSize_;
    std::size_t rows_ = 1;  ///< A buffer without padding is one row.
    std::size_t rowLength_;
    std::size_t pitch_;
};

}  // namespace clcheck
