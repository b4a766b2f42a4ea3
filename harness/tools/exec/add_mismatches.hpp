#pragma once

#include "diagnose/suppress/suppression.hpp"
#include "tools/expect/examine_expectations.hpp"

namespace clcheck {

/// Takes the session's unmet expectations, and adds each to the run of the kernel that wrote its data, or else to the
/// host's. Call it before the causes are looked for. This process must not have used OpenCL.
void addMismatches(std::vector<RunResult>& runs, const Session& session, const std::vector<std::string>& command,
                   const Examination& examination, const std::vector<Suppression>& suppressions);

}  // namespace clcheck
