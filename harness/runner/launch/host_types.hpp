#pragma once

#include <vector>

#include "case/workload.hpp"
#include "model/finding.hpp"

namespace clcheck {

/// Holds the host's type of each argument against its parameter's: `reinterpretation`, and `signedness` of scalars.
std::vector<Finding> checkHostTypes(const Workload& workload, const BoundLaunch& launch, std::size_t workItems);

}  // namespace clcheck
