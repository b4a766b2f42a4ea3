#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// A product of symbols. Each is OpenCL C that can be evaluated at the kernel's entry, or `unknownSymbol`.
using Monomial = std::multiset<std::string>;
/// Monomials with their factors.
using Polynomial = std::map<Monomial, std::int64_t>;

inline constexpr const char* unknownSymbol = "?";

/// The offset in bytes of an lvalue, or of what vloadn or vstoren touches, in work-item ids and kernel arguments.
/// It ignores conversions and overflow, so it is a guess that must be checked when the kernel runs.
Polynomial guessOffset(const KernelCode& code, const clang::Expr* access);

}  // namespace clcheck
