#pragma once

#include "compiler/analysis/kernel_plan.hpp"

namespace clcheck {

/// An operand whose value decides whether another counts.
struct Mask {
    const clang::Expr* operand = nullptr;
    std::string dropping;  ///< Holds when the other is dropped; `{}` stands for the mask's value.
};

std::optional<Mask> maskOver(const KernelPlan& plan, const clang::Expr* consumer, const clang::Stmt* operand);

/// What an operation makes of the differences between an operand's values, unless a mask drops it.
enum class OperandEffect {
    Kept,      ///< Different values give different results.
    Narrowed,  ///< Some do, so a second such operation may leave none.
    Unknown,
};

OperandEffect effectOf(const KernelPlan& plan, const clang::Expr* consumer, const clang::Stmt* operand);

/// Whether it can be evaluated where the source would skip it: it reads only private variables, and cannot fault.
bool isSafeToEvaluate(const KernelCode& code, const clang::Expr* value);

}  // namespace clcheck
