#pragma once

#include <vector>

#include "core/protocol/range.hpp"
#include "engine/proof/affine.hpp"

namespace clcheck::proof {

/// A digit of the local id or the group id of one dimension.
struct Digit {
    unsigned axis = 0;
    bool isLane = false;
    std::int64_t weight = 1;
    Interval range;
};

/// Asks to write a digit as two, so that dividing by `radix` gives one of them.
struct DigitSplit {
    Symbol digit = 0;
    Wide radix = 1;
};

/// Whole groups of a launch, whose ids are sums of digits that vary independently. A digit's index is its symbol.
struct LaunchPart {
    std::vector<Digit> digits;

    /// All of a launch whose groups have these sides.
    static LaunchPart whole(const Range& range, const std::array<std::size_t, 3>& group);

    [[nodiscard]] Affine id(unsigned axis, bool isLane) const;
    /// The parts that together are this one. None if a group would be cut apart.
    [[nodiscard]] std::vector<LaunchPart> split(const DigitSplit& request) const;
};

}  // namespace clcheck::proof
