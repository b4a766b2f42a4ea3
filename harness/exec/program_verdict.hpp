#pragma once

#include <string>
#include <vector>

#include "exec/child_process.hpp"
#include "model/result.hpp"

namespace clcheck {

/// Keeps the runs from reading as a pass when the program crashed or ran out of time, or when the layer lost results,
/// for which `losses` has the reasons. That becomes an error in the run of no kernel, and no kernel's run passes.
void judgeWholeProgram(std::vector<RunResult>& runs, const CheckSet& checks, const Ending& ending,
                       const std::vector<std::string>& losses);

}  // namespace clcheck
