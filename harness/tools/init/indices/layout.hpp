#pragma once

#include "core/protocol/kernel_outline.hpp"
#include "tools/init/indices/linear_index.hpp"

namespace clcheck::init {

/// The terms of an index that move along one dimension, with their strides in its own steps.
struct Dimension {
    Size stride = 1;
    Size length = 0;  ///< What the next larger stride makes it; 0 for the slowest dimension.
    std::vector<Term> terms;
    Size offset;
    std::int64_t width = 1;  ///< How many of its steps one access takes.

    /// Just past the last step that the kernel takes. Empty where a term has no known end.
    [[nodiscard]] std::optional<Size> reach() const;
    /// The size that its terms are meant for: `n` for both `a[i + 1]` and `a[i - 1]`, whether `i < n` or `i < n - 1`.
    [[nodiscard]] std::optional<Size> naturalSize(const Size& group) const;
    /// Each limit that the kernel passes unless it is a multiple of something, with that.
    [[nodiscard]] std::vector<std::pair<Size, Size>> neededMultiples(const Size& group) const;
};

/// An access as one of a dense array: `(y * width + x) * 3 + c` has rows of `width` pixels of 3.
struct Layout {
    const OutlinedAccess* access = nullptr;
    std::int64_t granule = 1;           ///< The bytes in which all is counted: the element's, unless a cast splits it.
    std::vector<Dimension> dimensions;  ///< The slowest first.
    Dimension flat;                     ///< All terms as one dimension.
    std::vector<Term> tested;           ///< What the tests on the way limit.
};

/// `group` is the name of the group's size, if it has one: a tile is no dimension.
Layout layoutOf(const OutlinedAccess& access, const LinearIndex& index, const Size& group);

/// Without what is taken off at the edges: `n` for `n - 1` and for `n - 2 * radius`.
Size withoutMargins(const Size& size);

}  // namespace clcheck::init
