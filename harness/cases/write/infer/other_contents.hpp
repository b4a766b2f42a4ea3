#pragma once

#include <span>

#include "core/data/element_layout.hpp"

namespace clcheck {

/// What a buffer's numbers are like.
struct ContentsSummary {
    /// The keys that generate others of their sign and size. Empty if none can.
    std::string likeThese;
    std::string theSame;  ///< The keys that generate the same in any size, where one number fills all.
    bool isZero = false;
    bool isAscending = false;  ///< They are integers in order, and not all the same.
};

/// With `skipsFourthLane`, the elements are 3-vectors.
ContentsSummary summarizeContents(std::span<const std::byte> bytes, const ElementLayout& element, bool skipsFourthLane);

}  // namespace clcheck
