#pragma once

#include "compiler/edits/editor.hpp"

namespace clcheck::edits {

/// A value that leaves the result of a sum, a product, a minimum or the like as it is.
struct NeutralValue {
    std::string text;
    std::vector<unsigned> workLines;  ///< Where the variable gets the values that count.
};

/// For a variable or array that accumulates, or that only feeds one sort of accumulation.
std::optional<NeutralValue> neutralValueOf(const Editor& editor, const clang::VarDecl* variable);

/// For an expression that feeds an accumulation, directly or through the variable that it is stored in.
std::optional<std::string> neutralValueAt(const Editor& editor, const clang::Expr* value);

}  // namespace clcheck::edits
