#pragma once

#include "compiler/analysis/value_ranges.hpp"
#include "compiler/edits/normal_value.hpp"

namespace clcheck::edits {

/// Writes a kernel's expressions so that two with the same text have the same value and the same effects.
class NormalExpressions {
public:
    /// `ofStatement` writes a statement inside an expression.
    NormalExpressions(const KernelCode& code, const ValueRanges& ranges, Terms& terms,
                      std::function<std::string(const clang::Stmt*)> ofStatement)
        : code_(code), context_(code.context()), ranges_(ranges), terms_(terms), ofStatement_(std::move(ofStatement)) {}

    std::string text(const clang::Expr* node) { return exact(node).text(); }
    /// The constant 0 or 1 where the ranges decide it.
    NormalValue truth(const clang::Expr* condition);
    /// Of a condition that picks one of two values. Where they are equal on its boundary, `<` and `<=` are one.
    NormalValue choice(const clang::Expr* condition, const clang::Expr* ifTrue, const clang::Expr* ifFalse);
    /// A variable that keeps its value is replaced by that, and only what it reads is left here.
    std::string declare(const clang::VarDecl* variable, bool keepsInitialiser);
    /// Whether it changes nothing.
    static bool isPure(const clang::Stmt* node);

    /// The functions and file-scope variables that the texts so far only name.
    std::vector<const clang::Decl*> named;

private:
    NormalValue value(const clang::Expr* node);
    /// The value itself, and not only one that is congruent to it.
    NormalValue exact(const clang::Expr* node) { return fitted(value(node), node->getType(), rangeOf(node)); }
    /// One value would make a constant of it, which must not happen to what has effects.
    Interval rangeOf(const clang::Expr* node) {
        return node->getType()->isIntegerType() && isPure(node) ? ranges_.of(node) : anything;
    }
    NormalValue fitted(const NormalValue& value, clang::QualType type, Interval known = anything);
    NormalValue converted(const NormalValue& value, clang::QualType from, clang::QualType to);
    NormalValue term(const std::string& text, Interval range = anything);
    NormalValue spelledOut(const clang::Expr* node);
    NormalValue read(const clang::Expr* place);
    NormalValue store(const clang::BinaryOperator* assignment);
    NormalValue arithmetic(clang::BinaryOperatorKind kind, NormalValue left, NormalValue right, clang::QualType type,
                           clang::QualType rightType);
    NormalValue realArithmetic(clang::BinaryOperatorKind kind, const NormalValue& left, const NormalValue& right,
                               clang::QualType type);
    NormalValue comparison(const clang::BinaryOperator* test);
    NormalValue isNotNegative(const NormalValue& value);
    NormalValue extreme(bool isMaximum, const NormalValue& first, const NormalValue& second);
    NormalValue call(const clang::CallExpr* node);
    NormalValue real(double number) { return term(fmt::format("{:a}", std::abs(number))) * signOf(number < 0); }
    static NormalValue signOf(bool isNegative) { return NormalValue::constant(isNegative ? -1 : 1); }
    std::string stored(const NormalValue& value, clang::QualType type);
    std::string nameOf(const clang::ValueDecl* declaration);
    [[nodiscard]] std::string typeText(clang::QualType type) const;
    [[nodiscard]] Interval signedRange(clang::QualType type) const;

    const KernelCode& code_;
    const clang::ASTContext& context_;
    const ValueRanges& ranges_;
    Terms& terms_;
    std::function<std::string(const clang::Stmt*)> ofStatement_;
    std::map<const clang::ValueDecl*, NormalValue> values_;
    std::map<const clang::ValueDecl*, std::string> names_;
    /// While an initialiser is written: its variable, which marks all that may change later, and those reads.
    std::string moment_;
    std::set<std::string> reads_;
};

}  // namespace clcheck::edits
