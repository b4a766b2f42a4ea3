#pragma once

#include "tools/fix/fixer.hpp"

namespace clcheck::fix {

/// All of a Fix but its diff. `original` is the run that the search started from.
Fix describeSearch(const Search& search, const RunResult& original);

}  // namespace clcheck::fix
