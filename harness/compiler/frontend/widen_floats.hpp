#pragma once

#include "compiler/frontend/flat_source.hpp"

namespace clcheck {

/// The same program in double precision. One that depends on the size or the bits of a float no longer compiles.
FlatSource withFloatsWidened(const FlatSource& source);

}  // namespace clcheck
