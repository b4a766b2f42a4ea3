#pragma once

#include <span>
#include <string>

#include "core/results/result.hpp"

namespace clcheck {

/// None when a launch ran without checks, since its lines were not seen.
std::vector<LineCoverage> linesNeverRun(const RunResult& run);

/// Such as "blur.cl:12, 17-19; util.h:4", for lines of this run. A long list is cut.
std::string listLines(const std::vector<LineCoverage>& lines, const RunResult& run);

/// For the kernels of one program, which share functions: each keeps an unreached line only if no other has run it.
void forgetLinesRunElsewhere(std::span<RunResult> runs);

/// A tracefile, as LCOV's `geninfo` describes it, with the sums over all runs.
std::string resultsToLcov(std::span<const RunResult> runs);

}  // namespace clcheck
