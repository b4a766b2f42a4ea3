#include "compiler/checks/integer_conversion.hpp"

namespace clcheck {
namespace {

bool isBitOperation(clang::BinaryOperatorKind operation) {
    return clang::BinaryOperator::isBitwiseOp(operation) || clang::BinaryOperator::isShiftOp(operation);
}

/// Whether the value comes, in any arm of ?:, from something that `matches`.
bool comesFrom(const clang::Expr* value, const std::function<bool(const clang::Expr*)>& matches) {
    value = value->IgnoreParenImpCasts();
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
        return comesFrom(choice->getTrueExpr(), matches) || comesFrom(choice->getFalseExpr(), matches);
    }
    return matches(value);
}

bool isBitOperation(const clang::Expr* value) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(value);
    const auto* unary = dyn_cast<clang::UnaryOperator>(value);
    return (binary != nullptr && isBitOperation(binary->getOpcode())) ||
           (unary != nullptr && unary->getOpcode() == clang::UO_Not);
}

bool mayStandForNegative(const Rewriter& rewriter, const clang::Expr* value) {
    return comesFrom(value, [&](const clang::Expr* source) {
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(source)) {
            return unary->getOpcode() == clang::UO_Minus;
        }
        const auto* binary = dyn_cast<clang::BinaryOperator>(source);
        if (binary == nullptr || !(binary->isAdditiveOp() || binary->getOpcode() == clang::BO_Mul)) {
            return source->getType()->isSignedIntegerType() && rewriter.ranges.of(source).low < 0;
        }
        return binary->getOpcode() == clang::BO_Sub || mayStandForNegative(rewriter, binary->getLHS()) ||
               mayStandForNegative(rewriter, binary->getRHS());
    });
}

std::optional<Scalar> integerScalar(const Rewriter& rewriter, clang::QualType type) {
    const auto element = type->isIntegerType() ? rewriter.elementType(type) : std::nullopt;
    return element ? std::optional(element->scalar) : std::nullopt;
}

std::optional<clang::BinaryOperatorKind> balancingOperation(const Rewriter& rewriter, const clang::Expr* conversion) {
    const clang::Stmt* consumer = rewriter.code.user(conversion);
    if (const auto* splat = dyn_cast_or_null<clang::ImplicitCastExpr>(consumer);
        splat != nullptr && splat->getCastKind() == clang::CK_VectorSplat) {
        consumer = rewriter.code.user(splat);
    }
    if (dyn_cast_or_null<clang::ConditionalOperator>(consumer) != nullptr) {
        return clang::BO_Comma;
    }
    const auto* binary = dyn_cast_or_null<clang::BinaryOperator>(consumer);
    if (binary == nullptr || binary->getOpcode() == clang::BO_Assign) {
        return std::nullopt;
    }
    return binary->isCompoundAssignmentOp() ? clang::BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
                                            : binary->getOpcode();
}

bool isPartOfExplicitCast(const Rewriter& rewriter, const clang::CastExpr* conversion) {
    const clang::Stmt* consumer = rewriter.code.parent(conversion);
    return dyn_cast_or_null<clang::ExplicitCastExpr>(consumer) != nullptr;
}

bool isChoiceOfConstants(const Rewriter& rewriter, const clang::Expr* value) {
    return !comesFrom(value, [&](const clang::Expr* source) { return !constantInteger(rewriter.context, source); });
}

}  // namespace

std::optional<IntegerConversion> asIntegerConversion(const Rewriter& rewriter, const Conversion& conversion) {
    const auto from = integerScalar(rewriter, conversion.value.type);
    const auto to = integerScalar(rewriter, conversion.to);
    if (!from || !to || conversion.value.range.within(intervalOf(*to)) ||
        conversion.role == Conversion::Role::Explicit) {
        return std::nullopt;
    }
    if (conversion.role == Conversion::Role::UpdatedOperand) {
        return IntegerConversion{*from, *to, conversion.at, conversion.operation};
    }
    if (conversion.role == Conversion::Role::UpdatedResult) {
        const bool isSmallUnsigned = !isSignedInteger(*to) && sizeOf(*to) < 4;
        return IntegerConversion{*from,          *to, conversion.at, {}, isBitOperation(conversion.operation), true,
                                 isSmallUnsigned};
    }
    const auto* implicit = cast<clang::CastExpr>(conversion.at);
    const clang::Expr* source = implicit->getSubExpr();
    if (isPartOfExplicitCast(rewriter, implicit) || isChoiceOfConstants(rewriter, source)) {
        return std::nullopt;
    }
    return IntegerConversion{*from,
                             *to,
                             source,
                             balancingOperation(rewriter, implicit),
                             comesFrom(source, [](const clang::Expr* e) { return isBitOperation(e); }),
                             mayStandForNegative(rewriter, source)};
}

}  // namespace clcheck
