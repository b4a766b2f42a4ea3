#pragma once

#include <vector>

#include "cases/read/variant.hpp"
#include "core/protocol/program.hpp"

namespace clcheck {

/// For each launch, the entry of each parameter. Throws CaseError for an entry that is missing, misspelt, left over or
/// of the wrong sort.
std::vector<std::vector<const ArgumentSpec*>> matchArguments(const Variant& variant,
                                                             const std::vector<KernelSignature>& signatures);

const ArgumentSpec* findArgument(const std::vector<ArgumentSpec>& arguments, const std::string& name);

}  // namespace clcheck
