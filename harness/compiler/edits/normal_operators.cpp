// The arithmetic and the comparisons of NormalExpressions.

#include <algorithm>

#include "compiler/edits/normal_expressions.hpp"

namespace clcheck::edits {
namespace {

constexpr Interval truthValues{0, 1};

std::string inEitherOrder(const NormalValue& first, const NormalValue& second) {
    return std::min(first.text(), second.text()) + std::max(first.text(), second.text());
}

}  // namespace

/// These laws hold in floating point too, except for the sign of a zero.
NormalValue NormalExpressions::realArithmetic(clang::BinaryOperatorKind kind, const NormalValue& left,
                                              const NormalValue& right, clang::QualType type) {
    const std::string name = clang::BinaryOperator::getOpcodeStr(kind).str() + typeText(type);
    const NormalValue first = left.withoutSign();
    const NormalValue second = right.withoutSign();
    if (kind == clang::BO_Sub) {
        return realArithmetic(clang::BO_Add, left, -right, type);
    }
    if (kind == clang::BO_Add) {
        if (first == real(0) || second == real(0)) {
            return second == real(0) ? left : right;
        }
        const NormalValue sign = signOf((first.text() <= second.text() ? left : right).isNegated());
        return term(name + inEitherOrder(left * sign, right * sign)) * sign;
    }
    const NormalValue sign = signOf(left.isNegated() != right.isNegated());
    if (second == real(1) || (kind == clang::BO_Mul && first == real(1))) {
        return (second == real(1) ? first : second) * sign;
    }
    return term(name + (kind == clang::BO_Mul ? inEitherOrder(first, second) : first.text() + second.text())) * sign;
}

NormalValue NormalExpressions::arithmetic(clang::BinaryOperatorKind kind, NormalValue left, NormalValue right,
                                          clang::QualType type, clang::QualType rightType) {
    if (type->hasFloatingRepresentation()) {
        return realArithmetic(kind, left, right, type);
    }
    const bool isWhole = type->isIntegerType() && rightType->isIntegerType();
    const bool isRing = kind == clang::BO_Add || kind == clang::BO_Sub || kind == clang::BO_Mul;
    if (isWhole && isRing && left.isSmall() && right.isSmall()) {
        return kind == clang::BO_Mul ? left * right : left + right * signOf(kind == clang::BO_Sub);
    }
    left = fitted(left, type);
    right = fitted(right, rightType);
    const bool isShift = kind == clang::BO_Shl || kind == clang::BO_Shr;
    const bool keepsLeft =
        right == NormalValue::constant(0)
            ? isShift || kind == clang::BO_Or || kind == clang::BO_Xor || (isRing && kind != clang::BO_Mul)
            : kind == clang::BO_Div && right == NormalValue::constant(1);
    const bool isBelowModulus = kind == clang::BO_Rem && left.range.within({0, right.range.low - 1});
    const bool isInsideMask = kind == clang::BO_And && right.range.isPoint() &&
                              (right.range.low & (right.range.low + 1)) == 0 && left.range.within({0, right.range.low});
    if (keepsLeft || (isWhole && (isBelowModulus || isInsideMask))) {
        return left;
    }
    const bool commutes = kind == clang::BO_Add || kind == clang::BO_Mul || clang::BinaryOperator::isBitwiseOp(kind);
    const Interval whole = isWhole ? ranges_.ofType(type) : anything;
    const Interval range =
        isWhole ? exactResult(kind, left.range, right.range, static_cast<unsigned>(8 * sizeOf(context_, type))) : whole;
    // Where nothing wraps, the type makes no difference.
    const bool fits = isWhole && range.within(whole) && (!isShift || right.range.within({0, 31}));
    return term(clang::BinaryOperator::getOpcodeStr(kind).str() + (fits ? "" : typeText(type)) +
                    (commutes ? inEitherOrder(left, right) : left.text() + right.text()),
                fits ? range : whole);
}

NormalValue NormalExpressions::extreme(bool isMaximum, const NormalValue& first, const NormalValue& second) {
    if (first == second || first.range.high <= second.range.low) {
        return isMaximum ? second : first;
    }
    if (second.range.high <= first.range.low) {
        return isMaximum ? first : second;
    }
    return term((isMaximum ? "max" : "min") + inEitherOrder(first, second),
                overCorners(first.range, second.range, [&](Wide one, Wide other) {
                    return isMaximum ? std::max(one, other) : std::min(one, other);
                }));
}

NormalValue NormalExpressions::isNotNegative(const NormalValue& value) {
    if (value.range.low >= 0 || value.range.high < 0) {
        return NormalValue::constant(value.range.low >= 0 ? 1 : 0);
    }
    return term(">=0" + value.text(), truthValues);
}

NormalValue NormalExpressions::comparison(const clang::BinaryOperator* test) {
    const clang::BinaryOperatorKind kind = test->getOpcode();
    NormalValue larger = exact(test->getLHS());
    NormalValue smaller = exact(test->getRHS());
    if (kind == clang::BO_LT || kind == clang::BO_LE) {
        std::swap(larger, smaller);
    }
    const bool isStrict = kind == clang::BO_LT || kind == clang::BO_GT;
    if (!test->getLHS()->getType()->isIntegerType()) {
        return term(test->isEqualityOp() ? test->getOpcodeStr().str() + inEitherOrder(larger, smaller)
                                         : (isStrict ? ">" : ">=") + larger.text() + smaller.text(),
                    truthValues);
    }
    const NormalValue one = NormalValue::constant(1);
    const NormalValue gap = larger - smaller;
    if (!test->isEqualityOp()) {
        return isNotNegative(isStrict ? gap - one : gap);
    }
    if (gap.range.low >= 0 || gap.range.high <= 0) {
        const NormalValue distance = gap.range.low >= 0 ? gap : -gap;
        return isNotNegative(kind == clang::BO_EQ ? -distance : distance - one);
    }
    return term(test->getOpcodeStr().str() + gap.withoutSign().text(), truthValues);
}

NormalValue NormalExpressions::truth(const clang::Expr* condition) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(condition->IgnoreParens());
    if (binary == nullptr || !isPure(binary) || (!binary->isComparisonOp() && !binary->isLogicalOp())) {
        const NormalValue tested = exact(condition);
        if (tested.range.within(truthValues) || !tested.range.contains(0)) {
            return tested.range.contains(0) ? tested : NormalValue::constant(1);
        }
        return term("!=0" + tested.text(), truthValues);
    }
    if (binary->isComparisonOp()) {
        return comparison(binary);
    }
    const NormalValue left = truth(binary->getLHS());
    const NormalValue right = truth(binary->getRHS());
    const NormalValue neutral = NormalValue::constant(binary->getOpcode() == clang::BO_LAnd ? 1 : 0);
    if (left == neutral || right == neutral || left == right || left.range.isPoint()) {
        return left == neutral ? right : left;
    }
    return term(binary->getOpcodeStr().str() + left.text() + right.text(), truthValues);
}

NormalValue NormalExpressions::choice(const clang::Expr* condition, const clang::Expr* ifTrue,
                                      const clang::Expr* ifFalse) {
    NormalValue plain = truth(condition);
    const auto* test = dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
    if (test == nullptr || !test->isRelationalOp() || !isPure(test) || plain.range.isPoint()) {
        return plain;
    }
    const bool isLess = test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_LE;
    const NormalValue larger = exact(isLess ? test->getRHS() : test->getLHS());
    const NormalValue smaller = exact(isLess ? test->getLHS() : test->getRHS());
    const NormalValue first = exact(ifTrue);
    const NormalValue second = exact(ifFalse);
    const bool isWhole = test->getLHS()->getType()->isIntegerType();
    const auto withoutZero = [&](const NormalValue& side) { return side == real(0) ? NormalValue::constant(0) : side; };
    const NormalValue step = withoutZero(first) - withoutZero(second);
    const NormalValue congruentStep = isWhole ? value(ifTrue) - value(ifFalse) : step;
    const NormalValue gap = withoutZero(larger) - withoutZero(smaller);
    const bool isStrict = test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_GT;
    // For integers, the last value on the one side and the first on the other.
    const NormalValue across = isWhole ? gap + signOf(isStrict) : gap;
    for (const NormalValue& boundary : {gap, across}) {
        // A factor of 2 is that of `x < 0 ? -x : x`.
        for (const int factor : {1, -1, 2, -2}) {
            const NormalValue multiple = boundary * NormalValue::constant(factor);
            if (step == multiple || congruentStep == multiple) {
                return term("about" + boundary.text(), truthValues);
            }
        }
    }
    return plain;
}

}  // namespace clcheck::edits
