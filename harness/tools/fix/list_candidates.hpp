#pragma once

#include "core/protocol/edit_request.hpp"
#include "tools/fix/checked_runs.hpp"

namespace clcheck::fix {

/// What might fix the errors of a run of the patched variant, the likeliest first. Throws Error.
EditResponse listCandidates(const Subject& subject, const Files& originals, const Patch& patch, const CheckedRun& run);

}  // namespace clcheck::fix
