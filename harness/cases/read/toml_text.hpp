#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cases/read/node.hpp"
#include "cases/write/toml_values.hpp"

namespace clcheck {

/// Throws CaseError, which names `fileName`.
Node parseToml(std::string_view text, const std::string& fileName);

/// Lays a table out as people write case files: its own tables become sections, and deeper ones stay on their line.
std::string formatToml(const Node& table);

/// Each value as TOML, by a dotted key such as "launches[1].args.step". A hash stands for the end of a long one.
std::map<std::string, std::string> flattenToml(const Node& table);

}  // namespace clcheck
