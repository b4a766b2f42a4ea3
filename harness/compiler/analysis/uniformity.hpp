#pragma once

#include "compiler/analysis/points_to.hpp"

namespace clcheck {

/// Whether it is certain that the work-items of a group all reach the same barriers, and those of a sub-group the same
/// functions of sub-groups. With `subGroupsKeepTogether`, the whole group must reach those too.
bool barriersAreUniform(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo,
                        bool subGroupsKeepTogether = false);

/// The statements `return`, `break`, `continue` and `goto` that only a part of a group may reach.
std::unordered_set<const clang::Stmt*> divergentJumps(const KernelCode& code, const ObjectTable& objects,
                                                      const PointsTo& pointsTo);

}  // namespace clcheck
