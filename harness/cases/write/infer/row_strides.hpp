#pragma once

#include <set>

#include "core/data/shape.hpp"
#include "engine/study/kernel_study.hpp"

namespace clcheck {

/// The distance from one slice, row or pixel to the next.
struct RowStride {
    std::size_t bytes = 0;
    std::multiset<int> scalars;  ///< As those of an IndexTerm.

    bool operator==(const RowStride&) const = default;
};

/// The largest first.
using RowStrides = std::vector<RowStride>;

/// The different layouts that a launch's indices show for one argument, as `y * width + x` shows rows of `width`.
std::vector<RowStrides> layoutsOfArgument(const KernelStudy& study, const RecordedLaunch& launch, std::size_t argument);

/// Empty unless the strides divide each other and the buffer.
Shape shapeWith(const RowStrides& strides, std::size_t bytes, std::size_t elementSize);

}  // namespace clcheck
