#pragma once

#include <string>
#include <vector>

#include "core/results/result.hpp"
#include "tools/exec/child_process.hpp"

namespace clcheck {

/// The run of no kernel, which is added if it is missing.
RunResult& hostRunIn(std::vector<RunResult>& runs, const CheckSet& checks);

/// Keeps the runs from reading as a pass when the program failed, or when the layer lost results, for which `losses`
/// has the reasons. The run of no kernel then fails: with an error, unless the program has only told of its own
/// failure.
void judgeWholeProgram(std::vector<RunResult>& runs, const CheckSet& checks, const Ending& ending,
                       const std::vector<std::string>& losses);

/// The runs that have passed count as skipped, for this reason.
void withholdPasses(std::vector<RunResult>& runs, const std::string& reason);

}  // namespace clcheck
