#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// What an if, a loop, a switch or a scalar ?: decides by, without its parentheses. Null for other nodes.
inline const clang::Expr* decidingValueOf(const clang::Stmt* node) {
    const clang::Expr* condition = nullptr;
    if (const auto* branch = dyn_cast_or_null<clang::IfStmt>(node)) {
        condition = branch->getCond();
    } else if (const auto* selection = dyn_cast_or_null<clang::SwitchStmt>(node)) {
        condition = selection->getCond();
    } else if (const auto* choice = dyn_cast_or_null<clang::ConditionalOperator>(node)) {
        condition = choice->getCond()->getType()->isScalarType() ? choice->getCond() : nullptr;
    } else if (const auto loop = node == nullptr ? std::nullopt : asLoop(node)) {
        condition = loop->condition;
    }
    return condition == nullptr ? nullptr : condition->IgnoreParens();
}

inline bool isCondition(const KernelCode& code, const clang::Expr* value) {
    return decidingValueOf(code.user(value)) == value;
}

}  // namespace clcheck
