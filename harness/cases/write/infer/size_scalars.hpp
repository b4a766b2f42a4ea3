#pragma once

#include "cases/write/draft.hpp"
#include "cases/write/infer/size_formula.hpp"

namespace clcheck {

/// An argument of one launch that limits an index, and may take other values as far as that launch shows.
struct SizeScalar {
    int parameter = 0;
    std::int64_t value = 0;
    std::int64_t multipleOf = 1;
    std::map<std::size_t, SizeFormula> global;  ///< By the axes that follow it. Their param is yet to be set.
};

/// In the order of the parameters.
std::vector<SizeScalar> sizeScalarsOf(const DraftLaunch& launch);

}  // namespace clcheck
