#pragma once

#include "tools/explore/search_space.hpp"

namespace clcheck {

/// Moves params as little as it takes for the case's constraints to hold: those that `isTriedFirst` picks, and then
/// any that is searched. The input stays as it is if that fails.
Overrides withConstraintsMet(const SearchSpace& space, Overrides input,
                             const std::function<bool(const std::string& param)>& isTriedFirst);

}  // namespace clcheck
