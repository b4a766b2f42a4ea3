#pragma once

#include "instrument/rewrite/rewriter.hpp"

// Each check gives the checked text of an operation, or nothing when it does not apply or cannot fail.
namespace clcheck {

struct Arithmetic {
    clang::BinaryOperatorKind operation;
    Operand left;
    Operand right;
    clang::QualType type;
    const clang::Expr* at;

    [[nodiscard]] std::string symbol() const { return clang::BinaryOperator::getOpcodeStr(operation).str(); }
    [[nodiscard]] std::string plain(const std::string& first, const std::string& second) const {
        return first + " " + symbol() + " " + second;
    }
};

/// The same integer type with the other sign, or as it is.
ElementType withSign(ElementType type, bool isSigned);
/// ".s0", ".s1" and so on; one empty suffix for a scalar.
std::vector<std::string> laneSuffixes(ElementType type);

// overflow.cpp
std::optional<std::string> checkOverflow(Rewriter& rewriter, const Arithmetic& arithmetic);
std::string checkNegation(Rewriter& rewriter, const clang::UnaryOperator* negation);
std::optional<std::string> checkFastProduct(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name);

// division_by_zero.cpp
std::optional<std::string> checkDivision(Rewriter& rewriter, const Arithmetic& arithmetic);

// suspicious.cpp
std::optional<std::string> checkShiftCount(Rewriter& rewriter, const Arithmetic& arithmetic);
std::optional<std::string> checkQuotientForNan(Rewriter& rewriter, const Arithmetic& arithmetic);
std::optional<std::string> checkCallForNan(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name);
std::optional<std::string> checkAlwaysFalse(Rewriter& rewriter, const clang::BinaryOperator* comparison);
/// The vector type that a comma list is spread over, as in `float2 v = (x, y)`, if it was meant as a vector literal.
std::optional<ElementType> intendedVector(const Rewriter& rewriter, const clang::Stmt* node);
std::string checkCommaList(Rewriter& rewriter, const clang::BinaryOperator* comma);

}  // namespace clcheck
