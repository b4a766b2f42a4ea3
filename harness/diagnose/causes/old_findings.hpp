#pragma once

#include "core/results/result.hpp"

namespace clcheck {

/// Release 0.1 saved no origins and no value flow. This guesses both from its notes and from the source's text.
void completeOldFindings(RunResult& run);

}  // namespace clcheck
