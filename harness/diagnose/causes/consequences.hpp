#pragma once

#include "diagnose/causes/symptom.hpp"

namespace clcheck {

/// How well one finding explains another. The best explanation wins.
enum class Link {
    None,
    Possible,  ///< Nothing ties the two, but the effect has no line of its own to change.
    Likely,
    Traced,   ///< Values flow from one to the other, or both concern one object.
    Certain,  ///< The cause spoils all that comes after it.
};

Link linkBetween(const Symptom& cause, const Symptom& effect);

}  // namespace clcheck
