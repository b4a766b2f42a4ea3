#pragma once

#include "core/results/result.hpp"
#include "intercept/session/session.hpp"

namespace clcheck {

/// To standard error: the cases that were saved in `folder`, as the user has named it, or why there are none.
void printCaptures(const Session& session, const std::string& folder, const std::vector<RunResult>& runs);

}  // namespace clcheck
