#pragma once

#include <string>
#include <vector>

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"
#include "intercept/session/kernel_log.hpp"
#include "intercept/session/session.hpp"
#include "tools/exec/child_process.hpp"
#include "tools/exec/host_types/host_types.hpp"

namespace clcheck {

/// Builds of one source with other options are one kernel. A header that was rewritten makes another.
bool isSameKernel(const RunResult& one, const RunResult& other);

/// The run of the same kernel, which is added if there is none.
RunResult& kernelRunIn(std::vector<RunResult>& runs, const RunResult& examined, const CheckSet& checks);

/// Makes the run fail if its findings call for that.
void judgeFindings(RunResult& run, bool strict);

/// One result per kernel and device, over all launches in all processes of the program, with its verdict.
std::vector<RunResult> gatherResults(std::vector<LoggedKernel> kernels, const Session& session,
                                     const std::vector<std::string>& command, const Ending& ending,
                                     const std::vector<Suppression>& suppressions);

/// Whether `addHostRun` would have anything to add. It needs no kernel's log.
bool hasHostFindings(const Session& session);

/// Adds to the kernels' runs that of the findings about the host program, if there are any. If a build or
/// a launch failed, nothing ran in its place and that is not silenced, it says so.
std::string addHostRun(std::vector<RunResult>& runs, const std::vector<LoggedKernel>& kernels,
                       const HostTypeFindings& types, const Session& session, const std::vector<std::string>& command,
                       bool gotNowhere, const std::vector<Suppression>& suppressions);

/// How many kernels and launches were checked, and how many were not.
std::string coverageLine(const std::vector<RunResult>& runs);

}  // namespace clcheck
