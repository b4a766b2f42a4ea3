#pragma once

#include <span>

#include "cases/read/variant.hpp"
#include "engine/rounding/runs_in_double.hpp"

namespace clcheck {

/// Adds a warning for each output that agrees with neither of the first two peers that run without a finding. Of
/// three variants, only the odd one out gets it so. It comes last: the record stands if a peer crashes or hangs.
void compareWithPeers(std::span<const Variant> peers, const ReplayContext& context, const PassOutputs& outputs,
                      RunsInDouble& runsInDouble);

}  // namespace clcheck
