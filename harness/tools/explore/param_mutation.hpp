#pragma once

#include "tools/explore/dice.hpp"
#include "tools/explore/search_space.hpp"

namespace clcheck {

/// With one param at the legal value nearest to this, and the others as the constraints then need.
Overrides withParamNear(const SearchSpace& space, const Overrides& input, const SearchedParam& searched,
                        std::int64_t value);

/// With other values for one param or for several. There must be a searched one.
Overrides withOtherParams(const SearchSpace& space, Overrides input, Dice& dice);

/// With every size small, and unlike the others and odd where that is legal.
Overrides withSmallOddSizes(const SearchSpace& space, Dice& dice);

/// With a group size that divides the first launch.
Overrides withRandomGroup(const SearchSpace& space, Overrides input, Dice& dice);

}  // namespace clcheck
