#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/results/suspect.hpp"
#include "intercept/session/host_log.hpp"
#include "intercept/session/kernel_log.hpp"
#include "intercept/session/session.hpp"

namespace clcheck {

struct HostTypeFindings {
    std::vector<HostRecord> records;            ///< The mismatches that are beyond doubt.
    std::vector<Suspect> suspects;              ///< All others, the strongest first.
    std::set<std::string> kernelsWithUnknowns;  ///< They meet data whose type nothing tells.
};

/// Compares the host's types with the kernels', in what the layer has left in the session's folder. The places are
/// still those of the layer: stacks, and files among the sources of the kernels' runs.
HostTypeFindings hostTypeFindings(const Session& session, const std::vector<LoggedKernel>& kernels);

}  // namespace clcheck
