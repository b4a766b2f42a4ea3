#pragma once

#include <vector>

#include "core/results/finding.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

/// Compares the host's type of each argument with its parameter's: `reinterpretation`, and `signedness` of scalars.
std::vector<Finding> checkHostTypes(const Recording& recording, const RecordedLaunch& launch, std::size_t workItems);

/// Bytes may stand for any type, so a wider pointer to them is no finding. Beside a wrong output it is worth a note.
void noteWidePointers(const Recording& recording, Finding& mismatch);

}  // namespace clcheck
