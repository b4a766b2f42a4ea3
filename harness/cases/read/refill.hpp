#pragma once

#include "cases/read/node.hpp"
#include "cases/read/params.hpp"

// An entry of [args] with `refill` has two contents: those of the case's own input, and those for every other.

namespace clcheck {

/// Whether the settings change the shape of such an entry, at a point of the variant's matrix. Throws CaseError.
bool resizesRefilledBuffer(const Node& variant, const std::vector<Node>& point,
                           const std::map<std::string, std::string>& settings);

/// Gives those entries their other contents, for which no `expected` holds. Throws CaseError.
void refillBuffers(Node& variant);

/// Adds the `allow` of an entry's `refill`, if it has one, to the variant's. Throws CaseError.
void allowRefilledFaults(Node& variant, const std::string& buffer);

/// Throws CaseError unless it is a table with the keys of `refill`.
void requireRefillKeys(const Node& refill);

}  // namespace clcheck
