#pragma once

#include "core/protocol/checked_source.hpp"

namespace clcheck {

/// Gives the findings of one launch that have one mistake the same origin, and says what feeds each.
void relateFindings(const std::vector<Finding*>& findings, const CheckedSource& source);

}  // namespace clcheck
