#pragma once

#include "instrument/rewrite/rewriter.hpp"

// Each check gives the text of the value before its conversion, which stays the compiler's to do.
namespace clcheck {

/// An implicit conversion between scalar integer types.
struct IntegerConversion {
    Operand value;
    Scalar from;
    Scalar to;
    const clang::Expr* at;
    bool isBitOperation = false;       ///< Dropping bits is then often the point.
    bool mayStandForNegative = false;  ///< Unsigned arithmetic such as `a - b`, which wraps on purpose.
    bool isSmallUnsignedUpdate = false;
};

/// The value, with a step that reports the site when the condition on it fails. The condition names it `{0}`.
std::string checkValue(Rewriter& rewriter, const Operand& value, const std::string& condition, Site site,
                       const clang::Expr* at);
/// The bits of a floating-point value, for the log.
std::string bitsOf(const std::string& value, Scalar type);

// conversions.cpp
std::string checkImplicitConversion(Rewriter& rewriter, const clang::CastExpr* conversion);
std::string checkComparison(Rewriter& rewriter, const clang::BinaryOperator* comparison);
/// The two conversions that `x += y` hides: of x to the type of the operation, and of the result back.
std::string checkUpdatedOperand(Rewriter& rewriter, const Operand& old, clang::BinaryOperatorKind operation,
                                clang::QualType to, const clang::Expr* at);
std::string checkUpdatedResult(Rewriter& rewriter, const Operand& result, clang::BinaryOperatorKind operation,
                               clang::QualType to, const clang::Expr* at);

// truncation.cpp
std::string checkNarrowing(Rewriter& rewriter, const IntegerConversion& conversion);
std::string checkFloatRange(Rewriter& rewriter, const Operand& value, clang::QualType to, const clang::Expr* at,
                            const std::string& rounding = {});
std::optional<std::string> checkConvertCall(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name);

// signedness.cpp
std::string checkSignChange(Rewriter& rewriter, const IntegerConversion& conversion);
std::string checkNegativeDivision(Rewriter& rewriter, const IntegerConversion& conversion,
                                  clang::BinaryOperatorKind operation);
std::optional<std::string> checkNegativeWidened(Rewriter& rewriter, const clang::CastExpr* widening);
std::optional<std::string> checkNegativeCompared(Rewriter& rewriter, const clang::BinaryOperator* comparison);
/// The operand behind an implicit conversion from a signed type to an unsigned one, unless it is a constant.
const clang::Expr* signedMadeUnsigned(const Rewriter& rewriter, const clang::Expr* operand);

// host_sign.cpp
std::string checkHostSign(Rewriter& rewriter, const Place& place, const std::string& value, const clang::Expr* use);

}  // namespace clcheck
