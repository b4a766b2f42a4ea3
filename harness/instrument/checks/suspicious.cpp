#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "instrument/analysis/value_types.hpp"
#include "instrument/checks/arithmetic_checks.hpp"
#include "instrument/checks/conversion_checks.hpp"
#include "instrument/rewrite/expressions.hpp"

namespace clcheck {
namespace {

/// The built-ins that give NaN for some finite arguments.
constexpr std::array<std::string_view, 19> partialFunctions{
    "sqrt",  "rsqrt", "log",    "log2",   "log10", "log1p",  "pow",    "powr",      "acos", "asin",
    "acosh", "atanh", "acospi", "asinpi", "fmod",  "tgamma", "divide", "remainder", "rootn"};

std::string withNanCheck(Rewriter& rewriter, Steps steps, const std::string& value,
                         const std::vector<Operand>& operands, const std::string& operation, clang::QualType type,
                         const clang::Expr* at) {
    const ElementType element = rewriter.elementType(type).value_or(ElementType{});
    const std::string result = rewriter.hold(steps, type, value);
    const Site site{
        .rule = Rule::NewNan, .operation = operation, .operandType = element.name(), .limit = operands.size()};
    const std::string scalar(nameOf(element.scalar));
    std::vector<std::string> lanes;
    for (const std::string& lane : laneSuffixes(element)) {
        std::string condition = fmt::format("{0}{1} == {0}{1}", result, lane);
        std::vector<std::string> values;
        for (const Operand& operand : operands) {
            const std::string own =
                fmt::format("(({}){}{})", scalar, operand.text, operand.type->isVectorType() ? lane : "");
            condition += " || !" + rewriter.callBuiltin("isfinite", "int", scalar, own);
            values.push_back(bitsOf(own, element.scalar));
        }
        lanes.push_back(rewriter.require(condition, site, at, values));
    }
    const std::string mask =
        ElementType{element.scalar == Scalar::Double ? Scalar::Long
                                                     : (element.scalar == Scalar::Float ? Scalar::Int : Scalar::Short),
                    element.lanes}
            .name();
    const std::string anyNan =
        element.lanes == 1 ? "" : rewriter.callBuiltin("any", "int", mask, result + " != " + result);
    steps.add(onlyIf(anyNan, allOf(lanes)));
    return steps.then(result);
}

/// What a value can be by its type alone. Knowing more would flag code that is merely defensive.
Interval rangeByType(const Rewriter& rewriter, const clang::Expr* operand) {
    const Interval whole = rewriter.ranges.ofType(operand->getType());
    const Interval own = rewriter.ranges.ofType(operand->IgnoreParenImpCasts()->getType());
    return own.within(whole) ? own : whole;
}

bool neverHolds(clang::BinaryOperatorKind operation, const Interval& value, Wide constant) {
    switch (operation) {
        case clang::BO_LT:
            return value.low >= constant;
        case clang::BO_LE:
            return value.low > constant;
        case clang::BO_GT:
            return value.high <= constant;
        case clang::BO_GE:
            return value.high < constant;
        default:
            return operation == clang::BO_EQ && !value.contains(constant);
    }
}

}  // namespace

std::optional<std::string> checkShiftCount(Rewriter& rewriter, const Arithmetic& arithmetic) {
    const auto type = rewriter.elementType(arithmetic.type);
    const auto countType = rewriter.elementType(arithmetic.right.type);
    if (!rewriter.checks(Kind::Suspicious) || !clang::BinaryOperator::isShiftOp(arithmetic.operation) || !type ||
        !countType) {
        return std::nullopt;
    }
    const std::size_t bits = 8 * sizeOf(type->scalar);
    if (arithmetic.right.range.within({0, Wide{bits} - 1})) {
        return std::nullopt;
    }
    Steps steps;
    const std::string value = rewriter.hold(steps, arithmetic.left.type, arithmetic.left.text);
    const std::string count = rewriter.hold(steps, arithmetic.right.type, arithmetic.right.text);
    const Site site{.rule = Rule::ShiftCount,
                    .operation = arithmetic.symbol(),
                    .type = type->name(),
                    .operandType = countType->name(),
                    .limit = bits};
    std::vector<std::string> lanes;
    for (const std::string& lane : laneSuffixes(*countType)) {
        lanes.push_back(
            rewriter.require(fmt::format("(ulong){}{} < {}", count, lane, bits), site, arithmetic.at, {count + lane}));
    }
    steps.add(allOf(lanes));
    return steps.then(arithmetic.plain(value, count));
}

std::optional<std::string> checkQuotientForNan(Rewriter& rewriter, const Arithmetic& arithmetic) {
    const auto* written = dyn_cast<clang::BinaryOperator>(arithmetic.at);
    llvm::APFloat divisor(0.0);
    if (!rewriter.checks(Kind::Suspicious) || arithmetic.operation != clang::BO_Div ||
        !arithmetic.type->hasFloatingRepresentation() ||
        (written != nullptr && written->getRHS()->EvaluateAsFloat(divisor, rewriter.context) && !divisor.isZero()) ||
        (written != nullptr && written->getLHS()->EvaluateAsFloat(divisor, rewriter.context) && !divisor.isZero())) {
        return std::nullopt;
    }
    Steps steps;
    const Operand left{rewriter.hold(steps, arithmetic.left.type, arithmetic.left.text), arithmetic.left.type, {}};
    const Operand right{rewriter.hold(steps, arithmetic.right.type, arithmetic.right.text), arithmetic.right.type, {}};
    return withNanCheck(rewriter, steps, arithmetic.plain(left.text, right.text), {left, right}, "/", arithmetic.type,
                        arithmetic.at);
}

std::optional<std::string> checkCallForNan(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name) {
    const bool hasPrefix = name.starts_with("native_") || name.starts_with("half_");
    const std::string stem = hasPrefix ? name.substr(name.find('_') + 1) : name;
    if (!rewriter.checks(Kind::Suspicious) || std::ranges::find(partialFunctions, stem) == partialFunctions.end()) {
        return std::nullopt;
    }
    Steps steps;
    std::vector<Operand> operands;
    std::vector<std::string> arguments;
    for (const clang::Expr* argument : call->arguments()) {
        arguments.push_back(rewriter.hold(steps, argument->getType(), rewriteValue(rewriter, argument)));
        operands.push_back({arguments.back(), argument->getType(), {}});
    }
    return withNanCheck(rewriter, steps, fmt::format("{}({})", name, llvm::join(arguments, ", ")), operands, name,
                        call->getType(), call);
}

std::optional<std::string> checkAlwaysFalse(Rewriter& rewriter, const clang::BinaryOperator* comparison) {
    const bool constantIsLeft = constantInteger(rewriter.context, comparison->getLHS()).has_value();
    const clang::Expr* variable = constantIsLeft ? comparison->getRHS() : comparison->getLHS();
    const clang::Expr* constant = constantIsLeft ? comparison->getLHS() : comparison->getRHS();
    const auto operation =
        constantIsLeft ? clang::BinaryOperator::reverseComparisonOp(comparison->getOpcode()) : comparison->getOpcode();
    if (!rewriter.checks(Kind::Suspicious) || !constantInteger(rewriter.context, constant) ||
        !variable->getType()->isIntegerType() ||
        !neverHolds(operation, rangeByType(rewriter, variable), rewriter.ranges.of(constant).low)) {
        return std::nullopt;
    }
    Steps steps;
    steps.add("(void)(" + rewriteValue(rewriter, variable) + ")");
    const clang::QualType type = variable->IgnoreParenImpCasts()->getType();
    const Site site{.rule = Rule::AlwaysFalse,
                    .type = spellingOf(rewriter.context, type),
                    .operandType = rewriter.elementType(type).value_or(ElementType{}).name(),
                    .text = rewriter.plan.tree.text(comparison)};
    steps.add(rewriter.require("false", site, comparison));
    return steps.then("0");
}

std::optional<ElementType> intendedVector(const Rewriter& rewriter, const clang::Stmt* node) {
    const auto* comma = dyn_cast<clang::BinaryOperator>(node);
    if (comma == nullptr || !comma->isCommaOp() || !rewriter.checks(Kind::Suspicious) ||
        comma->getLHS()->HasSideEffects(rewriter.context, false)) {
        return std::nullopt;
    }
    const auto* splat = dyn_cast_or_null<clang::CastExpr>(rewriter.code.user(comma));
    while (splat != nullptr && splat->getCastKind() != clang::CK_VectorSplat) {
        splat = dyn_cast_or_null<clang::CastExpr>(rewriter.code.user(splat));
    }
    const auto type = splat == nullptr ? std::nullopt : rewriter.elementType(splat->getType());
    if (!type) {
        return std::nullopt;
    }
    std::vector<std::string> values;
    const clang::Expr* rest = comma;
    for (; comma != nullptr && comma->isCommaOp(); comma = dyn_cast<clang::BinaryOperator>(rest)) {
        values.push_back(rewriter.plan.tree.text(comma->getRHS()));
        rest = comma->getLHS();
    }
    values.push_back(rewriter.plan.tree.text(rest));
    const bool differ = std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    return type->lanes == values.size() && differ && !rest->getType()->isVoidType() ? type : std::nullopt;
}

std::string checkCommaList(Rewriter& rewriter, const clang::BinaryOperator* comma) {
    Steps steps;
    if (const auto type = intendedVector(rewriter, comma)) {
        steps.add(rewriter.require("false", {.rule = Rule::VectorWithoutType, .type = type->name()}, comma));
    }
    return steps.then("(" + rewriteChildren(rewriter, comma) + ")");
}

}  // namespace clcheck
