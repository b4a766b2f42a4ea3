#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// An implicit conversion between scalar integer types that may change the value.
struct IntegerConversion {
    Scalar from;
    Scalar to;
    const clang::Expr* at;
    /// The operation that converts its operands to a common type, if that is what the conversion is for.
    std::optional<clang::BinaryOperatorKind> balancedFor;
    bool isBitOperation = false;       ///< Dropping bits is then often the point.
    bool mayStandForNegative = false;  ///< Unsigned arithmetic such as `a - b`, which wraps on purpose.
    bool isSmallUnsignedUpdate = false;

    [[nodiscard]] bool narrows() const { return sizeOf(to) < sizeOf(from); }
};

std::optional<IntegerConversion> asIntegerConversion(const Rewriter& rewriter, const Conversion& conversion);

}  // namespace clcheck
