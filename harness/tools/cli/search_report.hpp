#pragma once

#include "reports/terminal.hpp"
#include "tools/explore/explorer.hpp"

namespace clcheck {

/// What `explore` prints for one variant.
std::string describeSearch(const Exploration& found, TerminalStyle style);

}  // namespace clcheck
