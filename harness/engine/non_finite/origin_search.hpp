#pragma once

#include "engine/non_finite/switched_replays.hpp"

namespace clcheck {

/// Adds a finding to the record for each operation that makes some of the values, or else what is assumed of them.
/// The record may end early, since the replays are optional.
void findNonFiniteOrigins(const ReplayContext& context, const std::vector<NonFiniteValue>& values,
                          SwitchedKernels* keptKernels = nullptr);

/// For an output whose values have not been traced to their origin.
void assumeNonFiniteMeant(RunResult& run, const std::string& output, const std::string& reason);

}  // namespace clcheck
