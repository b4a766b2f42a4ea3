#pragma once

#include <string>
#include <string_view>

#include "core/results/result.hpp"

namespace clcheck {

/// What a verdict means for the kernel. A variant also passes when it has just the faults that its case expects.
enum class Outcome { Correct, NoFaultFound, WarnsAsExpected, FailsAsExpected, Failed, Skipped };

Outcome outcomeOf(const RunResult& run);

/// Such as "fails as expected".
std::string_view nameOf(Outcome outcome);

/// Whether the variant's `expect` or `allow` covers the finding.
bool isAnticipated(const Finding& finding, const RunResult& run);

/// Whether the output was compared with a right answer.
bool wasCompared(const OutputComparison& output);

/// "case/variant", or the case alone when it has no variants.
std::string runName(const RunResult& run);

}  // namespace clcheck
