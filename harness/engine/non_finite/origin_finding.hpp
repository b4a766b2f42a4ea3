#pragma once

#include "engine/non_finite/switched_replays.hpp"

namespace clcheck {

/// A maker whose values reach the outputs.
struct NonFiniteOrigin {
    Maker maker;
    MakingKey example = 0;
    std::size_t value = 0;         ///< The index of one that the maker leads to.
    std::size_t valueCount = 0;    ///< Of all those.
    bool isExampleTested = false;  ///< If so, it is the example that leads to that value.
};

/// `makings` has the values of the example.
Finding findingOfOrigin(const NonFiniteOrigin& origin, const Makings& makings, const NonFiniteValue& value,
                        const Recording& recording);

}  // namespace clcheck
