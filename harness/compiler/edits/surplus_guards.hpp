#pragma once

#include "compiler/edits/case_values.hpp"

namespace clcheck::edits {

/// The axis, if the expression is a global id or a variable that starts as one.
std::optional<std::size_t> globalIdAxis(const Editor& editor, const clang::Expr* expression);

/// Whether work-items that have no element of this buffer may yet have one of another to store.
bool storesToLargerBuffer(const Editor& editor, const CaseValues& values, const clang::FunctionDecl* kernel,
                          const fix::BufferSizes& buffer);

/// A `return` for the work-items past the end of the buffer that a kernel's access overruns. Where nothing says which
/// of several bounds is meant, each gets a candidate of the same cost.
void proposeSurplusGuards(Editor& editor, const CaseValues& values, const clang::ArraySubscriptExpr* access,
                          const fix::BufferSizes& buffer);

}  // namespace clcheck::edits
