#pragma once

#include "fix/checked_runs.hpp"

namespace clcheck::fix {

/// What a patch does to the rest of its case.
struct SideEffects {
    std::vector<std::string> kept;      ///< Variants that may use the changed code, and are none the worse.
    std::string harm;                   ///< How the first other one suffers, such as "breaks the variant 'a' (race)".
    std::vector<std::string> untested;  ///< Kernels whose code it changes, and that no variant has run.
};

/// Runs each variant that may use a changed file on its own input. The result says nothing if `runs` is cut short.
SideEffects findSideEffects(const Subject& subject, const CheckedRuns& runs, const Patch& patch);

}  // namespace clcheck::fix
