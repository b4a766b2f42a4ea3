#pragma once

#include "diagnose/explain/evidence.hpp"

namespace clcheck::explain {

/// Finds the readings, placements and distortions that account for most of `evidence.open`, and removes what they
/// explain. Faults that overlap are found as a pair, and faults side by side one after the other.
std::vector<Explanation> searchHypotheses(Evidence& evidence);

}  // namespace clcheck::explain
