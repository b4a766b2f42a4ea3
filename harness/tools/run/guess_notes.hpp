#pragma once

#include "cases/read/variant.hpp"

namespace clcheck {

/// Names, in each finding that may come from what the case marks as guessed, those guesses. It makes a warning of an
/// error that a correct kernel gets as easily from them.
void noteGuesses(const Variant& variant, RunResult& run);

}  // namespace clcheck
