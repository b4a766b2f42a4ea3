#pragma once

#include <functional>
#include <string>

namespace clcheck::layer {

/// Lineages are kept only for expectations and for `trace`.
bool keepsLineage();
/// For a program that says itself that it has expectations.
void startKeepingLineage();

/// Does the work, or gives the reason why it cannot be done. A gap in a lineage is no failure of the checks.
std::string obstacleTo(const std::function<void()>& work);

}  // namespace clcheck::layer
