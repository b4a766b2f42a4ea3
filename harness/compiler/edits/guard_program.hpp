#pragma once

#include "compiler/frontend/syntax_tree.hpp"

namespace clcheck::edits {

/// The whole program, with the table passed to every function, and with subscripts, integer divisions and loops made
/// harmless.
std::string guardProgram(const SyntaxTree& tree);

}  // namespace clcheck::edits
