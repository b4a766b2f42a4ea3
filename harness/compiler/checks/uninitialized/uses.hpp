#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// What the value decides, as the end of a sentence, if it is a fault for it to be unwritten there.
std::optional<std::string> decisionMadeBy(const KernelCode& code, const clang::Expr* value);
/// Whether the value goes straight into a variable, a parameter, a result or memory.
bool isOnlyMoved(const KernelCode& code, const clang::Expr* value);

}  // namespace clcheck
