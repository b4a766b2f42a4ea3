// An operand that belongs inside a call's parentheses, or outside them.

#include "compiler/edits/proposals.hpp"

namespace clcheck::edits {
namespace {

constexpr int regroupingCost = 16;

const clang::BinaryOperator* asArithmetic(const clang::Expr* node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(node->IgnoreParenImpCasts());
    return binary != nullptr && (binary->isAdditiveOp() || binary->isMultiplicativeOp()) ? binary : nullptr;
}

/// As `sqrt` and `clamp` are: its first argument is a number, of the type that it gives.
const clang::CallExpr* asFunctionOfNumber(const Editor& editor, const clang::Expr* node) {
    const auto* call = dyn_cast<clang::CallExpr>(node->IgnoreImpCasts());
    const bool fits = call != nullptr && call->getNumArgs() > 0 && (isReal(call) || isInteger(call)) &&
                      editor.tree.context().hasSameUnqualifiedType(call->getType(), call->getArg(0)->getType());
    return fits ? call : nullptr;
}

std::string withFirstArgument(const Editor& editor, const clang::CallExpr* call, const std::string& argument) {
    std::string text = editor.text.of(call->getCallee()) + "(" + argument;
    for (unsigned index = 1; index < call->getNumArgs(); ++index) {
        text += ", " + editor.text.of(call->getArg(index));
    }
    return text + ")";
}

std::string joined(const std::string& left, const clang::BinaryOperator* binary, const std::string& right) {
    return fmt::format("{} {} {}", left, binary->getOpcodeStr().str(), right);
}

void moveOperandOut(Editor& editor, const clang::CallExpr* call, const clang::BinaryOperator* inside) {
    const std::string left = editor.text.of(inside->getLHS());
    const std::string right = editor.text.of(inside->getRHS());
    const auto around = [&](const clang::Expr* kept) {
        return withFirstArgument(editor, call, editor.text.of(kept->IgnoreParenImpCasts()));
    };
    for (const std::string& text :
         {joined(around(inside->getLHS()), inside, right), joined(left, inside, around(inside->getRHS()))}) {
        editor.add(editor.replace(call, text, precedenceOf(inside)), regroupingCost);
    }
}

void moveOperandIn(Editor& editor, const clang::BinaryOperator* outside) {
    const int level = precedenceOf(outside);
    const auto offer = [&](const clang::CallExpr* call, const std::string& left, const std::string& right) {
        editor.add(editor.replace(outside, withFirstArgument(editor, call, joined(left, outside, right))),
                   regroupingCost);
    };
    if (const auto* call = asFunctionOfNumber(editor, outside->getLHS())) {
        offer(call, editor.operand(call->getArg(0), level), editor.text.of(outside->getRHS()));
    }
    if (const auto* call = asFunctionOfNumber(editor, outside->getRHS())) {
        offer(call, editor.text.of(outside->getLHS()), editor.operand(call->getArg(0), level + 1));
    }
}

}  // namespace

void proposeCallGrouping(Editor& editor, const clang::Expr* node) {
    if (const auto* call = asFunctionOfNumber(editor, node)) {
        if (const auto* inside = asArithmetic(call->getArg(0))) {
            moveOperandOut(editor, call, inside);
        }
    } else if (asArithmetic(node) == node) {
        moveOperandIn(editor, asArithmetic(node));
    }
}

}  // namespace clcheck::edits
