#pragma once

#include <cstdint>
#include <vector>

#include "core/protocol/index_formula.hpp"

namespace clcheck {

/// How a kernel addresses one object at one place, as far as its text shows. It serves guesses and proves nothing.
struct OutlinedAccess {
    int parameter = -1;             ///< The one that points to the object.
    std::uint64_t objectSize = 0;   ///< In bytes, of an object without a parameter.
    std::uint64_t elementSize = 1;  ///< Of the object.
    std::uint64_t size = 1;
    bool isLocal = false;
    bool reads = false;
    bool writes = false;
    bool isAtomic = false;
    IndexFormula offset;               ///< In bytes. It may have the loose forms, and each limit of a `<=` is suspect.
    std::vector<IndexFormula> tested;  ///< The values that tests on the way to it limit.
};

using KernelOutline = std::vector<OutlinedAccess>;

}  // namespace clcheck
