#pragma once

#include "tools/fix/checked_runs.hpp"

namespace clcheck::fix {

/// Whether the edit's lines have a branch that no work-item takes any more, or a new one that none takes. A guard
/// that ends a fault and always goes one way has ended the work too. So has a neutral value to which nothing is ever
/// added. Both runs have counted their lines.
bool skipsAllWork(const Candidate& candidate, const CheckedRun& before, const CheckedRun& after);

}  // namespace clcheck::fix
