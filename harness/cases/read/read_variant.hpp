#pragma once

#include "cases/read/node.hpp"
#include "cases/read/variant.hpp"

namespace clcheck {

/// The keys of a variant. The top level has these and "variants".
std::vector<std::string> variantKeys();

/// Reads the top level with one variant's keys merged in. Leaves the names to the caller. Throws CaseError.
Variant readVariant(const Node& table, const Scope& scope, const std::filesystem::path& directory);

}  // namespace clcheck
