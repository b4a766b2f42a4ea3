#pragma once

#include "intercept/hooks/intercept.hpp"

// Under `fix`, these hooks stand in front of the others. So the checks, and the driver, see the calls that the edited
// program would make.
namespace clcheck::layer {

/// Reads the plan, if there is one. Throws Error.
void joinEdits();
/// False when `fix` only wants to know whether the program passes.
bool wantsChecks();
void installEdits(Dispatch& table);

}  // namespace clcheck::layer
