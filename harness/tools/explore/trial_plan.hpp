#pragma once

#include <cstdint>
#include <vector>

#include "tools/explore/search_space.hpp"

namespace clcheck {

/// Up to `count` distinct legal inputs: first one change at a time, then random mixtures. One seed gives one plan.
std::vector<Overrides> planTrials(const SearchSpace& space, std::uint64_t seed, std::size_t count);

/// The same around an input that has reached new lines. The params that it has changed stay as they are.
std::vector<Overrides> trialsNear(const SearchSpace& space, const Overrides& trial, std::uint64_t seed,
                                  std::size_t count);

/// Inputs that are simpler than `trial` in one respect, the simplest first.
std::vector<Overrides> simplerTrials(const SearchSpace& space, const Overrides& trial);

/// Half and twice a group size that the case fixes.
std::vector<Overrides> otherGroupTrials(const SearchSpace& space);

}  // namespace clcheck
