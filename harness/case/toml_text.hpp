#pragma once

#include <string>
#include <string_view>

#include "case/node.hpp"

namespace clcheck {

/// Throws CaseError, which names `fileName`.
Node parseToml(std::string_view text, const std::string& fileName);

/// Lays a table out as people write case files: its own tables become sections, and deeper ones stay on their line.
std::string formatToml(const Node& table);

/// In quotes, with escapes.
std::string tomlString(const std::string& text);

}  // namespace clcheck
