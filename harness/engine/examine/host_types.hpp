#pragma once

#include <vector>

#include "cases/read/workload.hpp"
#include "core/results/finding.hpp"

namespace clcheck {

/// Compares the host's type of each argument with its parameter's: `reinterpretation`, and `signedness` of scalars.
std::vector<Finding> checkHostTypes(const Workload& workload, const BoundLaunch& launch, std::size_t workItems);

/// Bytes may stand for any type, so a wider pointer to them is no finding. Beside a wrong output it is worth a note.
void noteWidePointers(const Workload& workload, Finding& mismatch);

}  // namespace clcheck
