#pragma once

#include "tools/fix/checked_runs.hpp"

namespace clcheck::fix {

/// What a patch does to the rest of its case.
struct SideEffects {
    std::vector<std::string> kept;      ///< Variants that may use the changed code, and are none the worse.
    std::string harm;                   ///< How the first other one suffers, such as "breaks the variant 'a' (race)".
    bool isCellLeft = false;            ///< The harm is that another cell of the matrix keeps the fault.
    std::vector<std::string> untested;  ///< Kernels whose code it changes, and that no variant has run.
    std::vector<VariantId> rightCells;  ///< Other cells of the variant's matrix whose outputs it leaves right.
};

/// Runs each variant that may use a changed file on its own input and on varied ones. The result says nothing if `runs`
/// is cut short.
SideEffects findSideEffects(const Subject& subject, const CheckedRuns& runs, const Patch& patch);

}  // namespace clcheck::fix
