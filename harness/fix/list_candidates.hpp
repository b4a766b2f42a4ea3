#pragma once

#include "fix/checked_runs.hpp"
#include "fix/protocol/messages.hpp"

namespace clcheck::fix {

/// What might mend the errors of a run of the patched variant, the likeliest first. Throws Error.
EditResponse listCandidates(const Subject& subject, const Files& originals, const Patch& patch, const CheckedRun& run);

}  // namespace clcheck::fix
