#pragma once

#include "compiler/analysis/points_to.hpp"

namespace clcheck {

/// Whether, past a barrier that can be skipped, some work-items of a group may jump where others go on. That is valid,
/// but runs into Quirk::FirstItemDecidesBranches. Predication leaves no such jump.
bool mayPartAfterSkippableBarrier(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo);

}  // namespace clcheck
