#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/data/number.hpp"

namespace clcheck {

/// The first operands that one work-item met at one comparison.
struct Comparison {
    std::uint64_t site = 0;  ///< The same for one place in one kernel.
    Scalar type = Scalar::Int;
    bool isEquality = false;
    bool isAgainstConstant = false;  ///< It is the second of each pair.
    std::vector<std::pair<Number, Number>> operands;
};

}  // namespace clcheck
