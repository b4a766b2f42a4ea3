#pragma once

#include "core/results/result.hpp"

namespace clcheck {

/// Whether the finding fails a variant: an error, or under `strict` a warning, of a kind that the case does not name.
bool isUnexpected(const Finding& finding, const RunResult& run, bool strict);
/// Null when there is none.
const Finding* firstUnexpected(const RunResult& run, bool strict);

/// Marks the expectations that were found, and sets the verdict and its reason. A skipped run stays skipped.
void judge(RunResult& run, bool strict);

}  // namespace clcheck
