#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/results/finding_kind.hpp"

namespace clcheck::test {

/// A kernel with barriers, branches, loops and local memory, and what it does by the standard.
/// Its parameters are the buffers `in` and `out` of `workItems` integers each, and then the two `scalars`.
struct RandomKernel {
    static constexpr int workItems = 64;
    static constexpr int groupSize = 16;

    std::string text;
    std::vector<int> input;
    std::vector<int> scalars;
    std::vector<int> output;  ///< Starts as zeros. A bad read or division gives 0, and a product wraps.
    std::set<std::pair<unsigned, Kind>> errors;  ///< With their lines.
    bool races = false;                          ///< Then neither the output nor the other findings can be told.
};

enum class Planted { Nothing, Faults, MissingBarriers };

RandomKernel randomKernel(unsigned seed, Planted planted);

}  // namespace clcheck::test
