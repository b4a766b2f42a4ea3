#pragma once

#include <vector>

#include "cases/read/read_arguments.hpp"

namespace clcheck {

/// The launches of a variant's table in the order in which they run, with repeats written out. Throws CaseError.
std::vector<LaunchSpec> readLaunches(const Node& top, const ReadingContext& context);

}  // namespace clcheck
