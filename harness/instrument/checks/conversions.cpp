#include "instrument/checks/arithmetic_checks.hpp"
#include "instrument/checks/conversion_checks.hpp"
#include "instrument/rewrite/expressions.hpp"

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

std::string checkStored(Rewriter& rewriter, const IntegerConversion& conversion) {
    return sizeOf(conversion.to) < sizeOf(conversion.from) ? checkNarrowing(rewriter, conversion)
                                                           : checkSignChange(rewriter, conversion);
}

/// The operation that converts its operand to a common type, if that is what the conversion is for.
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

std::string checkValue(Rewriter& rewriter, const Operand& value, const std::string& condition, Site site,
                       const clang::Expr* at) {
    Steps steps;
    const std::string held = rewriter.hold(steps, value.type, value.text);
    site.operandType = rewriter.elementType(value.type).value_or(ElementType{}).name();
    steps.add(rewriter.require(fmt::format(fmt::runtime(condition), held), std::move(site), at, {held}));
    return steps.then(held);
}

std::string bitsOf(const std::string& value, Scalar type) {
    return fmt::format(fmt::runtime(type == Scalar::Double ? "as_ulong({})" : "as_uint((float){})"), value);
}

std::string checkImplicitConversion(Rewriter& rewriter, const clang::CastExpr* conversion) {
    const clang::Expr* source = conversion->getSubExpr();
    if (auto widened = checkNegativeWidened(rewriter, conversion)) {
        return *widened;
    }
    const Operand value = rewriteOperand(rewriter, source);
    if (conversion->getCastKind() == clang::CK_FloatingToIntegral) {
        return checkFloatRange(rewriter, value, conversion->getType(), source);
    }
    if (const auto flag = rewriter.negativeFlags.find(conversion); flag != rewriter.negativeFlags.end()) {
        Steps steps;
        const std::string held = rewriter.hold(steps, value.type, value.text);
        steps.add(fmt::format("{} |= {} < 0", flag->second, held));
        return steps.then(held);
    }
    const auto from = integerScalar(rewriter, source->getType());
    const auto to = integerScalar(rewriter, conversion->getType());
    if (!from || !to || value.range.within(rangeOf(*to)) || isPartOfExplicitCast(rewriter, conversion) ||
        isChoiceOfConstants(rewriter, source)) {
        return value.text;
    }
    const IntegerConversion checked{value,
                                    *from,
                                    *to,
                                    source,
                                    comesFrom(source, [](const clang::Expr* e) { return isBitOperation(e); }),
                                    mayStandForNegative(rewriter, source)};
    const auto operation = balancingOperation(rewriter, conversion);
    return operation ? checkNegativeDivision(rewriter, checked, *operation) : checkStored(rewriter, checked);
}

std::string checkComparison(Rewriter& rewriter, const clang::BinaryOperator* comparison) {
    for (const auto check : {checkAlwaysFalse, checkNegativeCompared}) {
        if (auto checked = check(rewriter, comparison)) {
            return *checked;
        }
    }
    return rewriteChildren(rewriter, comparison);
}

std::string checkUpdatedOperand(Rewriter& rewriter, const Operand& old, clang::BinaryOperatorKind operation,
                                clang::QualType to, const clang::Expr* at) {
    const auto own = integerScalar(rewriter, old.type);
    const auto common = integerScalar(rewriter, to);
    return own && common && !old.range.within(rangeOf(*common))
               ? checkNegativeDivision(rewriter, {old, *own, *common, at}, operation)
               : old.text;
}

std::string checkUpdatedResult(Rewriter& rewriter, const Operand& result, clang::BinaryOperatorKind operation,
                               clang::QualType to, const clang::Expr* at) {
    const auto from = integerScalar(rewriter, result.type);
    const auto own = integerScalar(rewriter, to);
    if (own && result.type->isRealFloatingType()) {
        return checkFloatRange(rewriter, result, to, at);
    }
    if (!from || !own || result.range.within(rangeOf(*own))) {
        return result.text;
    }
    const bool isSmallUnsigned = !isSignedInteger(*own) && sizeOf(*own) < 4;
    return checkStored(rewriter, {result, *from, *own, at, isBitOperation(operation), true, isSmallUnsigned});
}

}  // namespace clcheck
