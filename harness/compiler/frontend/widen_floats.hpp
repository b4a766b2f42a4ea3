#pragma once

#include "compiler/frontend/flat_source.hpp"

namespace clcheck {

/// The same program with `double` for `float` and `half`. One that depends on the size or the bits of a float no longer
/// compiles, unless that is for an atomic exchange.
FlatSource withFloatsWidened(const FlatSource& source);

}  // namespace clcheck
