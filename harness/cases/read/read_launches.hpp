#pragma once

#include <vector>

#include "cases/read/read_arguments.hpp"

namespace clcheck {

/// The files that a `source` names, as they are written. Throws CaseError.
std::vector<std::string> readSources(const Node& source, const ReadingContext& context);

/// Gives the variant the launches and copies of its table in the order in which they run, with repeats written out.
/// Throws CaseError.
void readLaunches(const Node& top, const ReadingContext& context, Variant& variant);

}  // namespace clcheck
