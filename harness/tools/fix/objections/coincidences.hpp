#pragma once

#include "tools/fix/objections/other_variants.hpp"

namespace clcheck::fix {

/// The scalars that the patch takes for a size, with nothing but an equal value to speak for them.
std::set<std::string> unfoundedBounds(const Patch& patch, const Inputs& inputs);

/// The scalars at which the patch ends an index or a loop, and that mean something else to the reference.
std::set<std::string> refutedLimits(const Subject& subject, const Inputs& inputs, const CheckedRuns& runs,
                                    const Patch& patch);

/// The scalars, params and macros that equal one of the patch's own numbers, or its reciprocal.
std::set<std::string> namesBehindNumbers(const Subject& subject, const Files& originals, const Patch& patch);

/// Those of the names with another value of which the patch has never been seen to give the right output.
/// The validation learns of further inputs that pass.
std::set<std::string> neverParted(std::set<std::string> names, const Subject& subject, const Inputs& inputs,
                                  const CheckedRuns& runs, const Patch& patch, Validation& validation,
                                  const SideEffects& effects);

}  // namespace clcheck::fix
