#pragma once

#include <cstdint>
#include <vector>

#include "tools/explore/search_space.hpp"

namespace clcheck {

/// The most work-items or elements that a variant has.
double bulkOf(const Variant& variant);
/// That of an input, unless the case's own comes near it.
inline constexpr double largestBulk = 1 << 20;

/// Up to `count` distinct legal inputs: first one change at a time, then random mixtures. One seed gives one plan.
std::vector<Overrides> planTrials(const SearchSpace& space, std::uint64_t seed, std::size_t count);

/// What a search starts with: small odd sizes, which in a large case come before its own, and plans around both.
/// Some may be illegal or repeated.
std::vector<Overrides> openingTrials(const SearchSpace& space, std::uint64_t seed);

/// Inputs that are simpler than `trial` in one respect, the simplest first.
std::vector<Overrides> simplerTrials(const SearchSpace& space, const Overrides& trial);

/// Half and twice a group size that the case fixes.
std::vector<Overrides> otherGroupTrials(const SearchSpace& space);

}  // namespace clcheck
