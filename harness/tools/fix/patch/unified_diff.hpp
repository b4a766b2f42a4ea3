#pragma once

#include "core/protocol/edit_candidate.hpp"

namespace clcheck::fix {

/// For `git apply` or `patch -p1`. The edits are disjoint and in order.
std::string unifiedDiff(const std::string& path, std::string_view original, const std::vector<TextEdit>& edits);

}  // namespace clcheck::fix
