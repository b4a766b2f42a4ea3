#pragma once

#include "core/results/result.hpp"

namespace clcheck {

/// Replaces the arrays of each output with an excerpt, so that a result is cheap to keep and to send.
/// Outputs that are condensed already stay as they are.
void condenseOutputs(RunResult& run, OutputDetail detail);

/// The output with an excerpt in place of its arrays, which are not copied.
OutputComparison condensed(const OutputComparison& output, OutputDetail detail);

/// The mismatches that are not among the unwritten elements, whether the output is condensed or not.
std::uint64_t countWronglyWritten(const OutputComparison& output);

}  // namespace clcheck
