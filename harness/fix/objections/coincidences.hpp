#pragma once

#include "fix/objections/other_variants.hpp"

namespace clcheck::fix {

/// The scalars that the patch takes for a size, with nothing but an equal value to speak for them.
std::set<std::string> unfoundedBounds(const Patch& patch, const Inputs& inputs);

/// The scalars, params and macros that equal one of the patch's own numbers, or its reciprocal.
std::set<std::string> namesBehindNumbers(const Subject& subject, const Files& originals, const Patch& patch);

/// Those of the names with another value of which the patch has never been seen to give the right output.
std::set<std::string> neverParted(std::set<std::string> names, const Subject& subject, const Inputs& inputs,
                                  const CheckedRuns& runs, const Patch& patch, const Validation& validation,
                                  const SideEffects& effects);

}  // namespace clcheck::fix
