#pragma once

#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"
#include "intercept/session/session.hpp"

namespace clcheck {

/// Replays the launches that led to the NaNs and infinities which the program has read, and adds their origins to the
/// runs of their kernels. This process must not have used OpenCL.
void addNonFinite(std::vector<RunResult>& runs, const Session& session, const std::vector<std::string>& command,
                  const std::vector<Suppression>& suppressions);

}  // namespace clcheck
