#pragma once

#include <optional>

#include "compiler/frontend/syntax_tree.hpp"

namespace clcheck {

/// Declares each overload of a built-in function that the text calls. Empty if one has a type other than numbers,
/// vectors, pointers to those, images and samplers, since drivers differ in how they declare such functions.
std::optional<std::string> builtinPrototypes(const SyntaxTree& tree);

}  // namespace clcheck
