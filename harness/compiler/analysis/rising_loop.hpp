#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// `for (int i = a; i < b; i += c)`, or that with `<=` or `++`, in which only the step changes the counter.
struct RisingLoop {
    const clang::VarDecl* counter = nullptr;
    const clang::BinaryOperator* test = nullptr;
    const clang::Expr* step = nullptr;
    const clang::Expr* stride = nullptr;  ///< Null for `++`. Its sign is not known.
    const clang::Stmt* body = nullptr;
};

std::optional<RisingLoop> asRisingLoop(const KernelCode& code, const clang::Stmt* node);

}  // namespace clcheck
