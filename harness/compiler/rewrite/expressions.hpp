#pragma once

#include "compiler/rewrite/rewriter.hpp"

// Rewriting of expressions. The text that stands for a node has the node's type and binds at least as tightly.
namespace clcheck {

std::string rewriteValue(Rewriter& rewriter, const clang::Expr* expression);
Operand rewriteOperand(Rewriter& rewriter, const clang::Expr* expression);
/// Evaluates the expression in `steps`, and gives an operand that can be read many times.
Operand holdOperand(Rewriter& rewriter, Steps& steps, const clang::Expr* expression);
/// The node's own text around its rewritten children.
std::string rewriteChildren(Rewriter& rewriter, const clang::Expr* expression);
/// Rewrites each value in an initialiser, with or without braces.
std::string rewriteInitializer(Rewriter& rewriter, const clang::Expr* initializer,
                               const std::function<std::string(const clang::Expr*)>& rewriteLeaf);
/// Whether its text can stay as it is.
bool isConstant(const Rewriter& rewriter, const clang::Expr* expression);
/// `left operation right` in `type`, with every check of that operation.
std::string rewriteArithmetic(Rewriter& rewriter, clang::BinaryOperatorKind operation, const Operand& left,
                              const Operand& right, clang::QualType type, const clang::Expr* at);

Pointer rewritePointer(Rewriter& rewriter, const clang::Expr* expression);
Place rewritePlace(Rewriter& rewriter, const clang::Expr* expression);
/// What the pointer points to, as a value of `type`.
Place placeBehind(Rewriter& rewriter, Pointer pointer, clang::QualType pointee, const clang::Expr* at);

/// Assignments, ++ and -- of anything but pointers.
std::string rewriteAssignment(Rewriter& rewriter, const clang::Expr* expression);
std::string rewriteBuiltinCall(Rewriter& rewriter, const clang::CallExpr* call);

UserCall rewriteUserCall(Rewriter& rewriter, const clang::CallExpr* call);

}  // namespace clcheck
