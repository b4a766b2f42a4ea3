#pragma once

#include "intercept/launch/launch.hpp"

namespace clcheck::layer {

// In a context with one in-order queue no two commands can be unordered, so launches record no footprints. When
// another queue comes, those that are still outstanding run once more, on stand-ins, to record them.

/// For a launch that runs checked with this range. Without `canRepeat`, its footprints stay unknown.
void allowLateFootprints(const Launch& launch, const Range& range, bool canRepeat);
void recordLateFootprints(host::CallSite newQueue);

}  // namespace clcheck::layer
