#pragma once

#include "compiler/frontend/flat_source.hpp"

namespace clcheck {

/// Joins units that are compiled apart into one text. Declarations that repeat, as those from a shared header do,
/// are kept once, and each unit's static names are made its own.
FlatSource linkUnits(const std::vector<FlatSource>& units);

}  // namespace clcheck
