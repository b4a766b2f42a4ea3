#pragma once

#include "compiler/edits/normal_value.hpp"
#include "compiler/frontend/syntax_tree.hpp"
#include "core/protocol/edit_request.hpp"

namespace clcheck::edits {

/// A text that two programs share only if their launched kernels compute the same on every input. It knows how many
/// dimensions each launch has, and takes ids to fit an `int`; it knows none of a case's sizes or values. Empty for
/// code that cannot be analysed.
std::optional<std::string> normalForm(const SyntaxTree& tree, const std::vector<fix::LaunchFacts>& launches,
                                      Terms& terms);

}  // namespace clcheck::edits
