#pragma once

#include <string>
#include <vector>

#include "exec/child_process.hpp"
#include "exec/session.hpp"
#include "model/result.hpp"
#include "suppress/suppression.hpp"

namespace clcheck {

/// One result per kernel and device, over all launches in all processes of the program, with its verdict.
std::vector<RunResult> gatherResults(const Session& session, const std::vector<std::string>& command,
                                     const Ending& ending, const std::vector<Suppression>& suppressions);

/// Adds to the kernels' runs that of the findings about the host program, if there are any.
void addHostRun(std::vector<RunResult>& runs, const Session& session, const std::vector<std::string>& command,
                const Ending& ending, const std::vector<Suppression>& suppressions);

/// How many kernels and launches were checked, and how many were not.
std::string coverageLine(const std::vector<RunResult>& runs);

}  // namespace clcheck
