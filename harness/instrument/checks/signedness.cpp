#include "instrument/checks/arithmetic_checks.hpp"
#include "instrument/checks/conversion_checks.hpp"
#include "instrument/rewrite/expressions.hpp"

namespace clcheck {
namespace {

void collectSignedOperands(const Rewriter& rewriter, const clang::Expr* value, std::vector<const clang::Expr*>& found) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(value->IgnoreParens());
    if (signedMadeUnsigned(rewriter, value) != nullptr) {
        found.push_back(value->IgnoreParens());
    } else if (binary != nullptr && (binary->isAdditiveOp() || binary->getOpcode() == clang::BO_Mul)) {
        collectSignedOperands(rewriter, binary->getLHS(), found);
        collectSignedOperands(rewriter, binary->getRHS(), found);
    }
}

/// Correct code packs values into the lanes of a vector for their bits alone.
bool becomesLane(const KernelCode& code, const clang::Expr* value) {
    const auto* conversion = dyn_cast_or_null<clang::ImplicitCastExpr>(code.user(value));
    const auto* list = conversion == nullptr ? nullptr : dyn_cast_or_null<clang::InitListExpr>(code.user(conversion));
    return list != nullptr && list->getType()->isVectorType();
}

}  // namespace

const clang::Expr* signedMadeUnsigned(const Rewriter& rewriter, const clang::Expr* operand) {
    const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(operand->IgnoreParens());
    if (conversion == nullptr || conversion->getCastKind() != clang::CK_IntegralCast ||
        !conversion->getType()->isUnsignedIntegerType()) {
        return nullptr;
    }
    const clang::Expr* source = conversion->getSubExpr();
    return rewriter.ranges.of(source).low < 0 && !constantInteger(rewriter.context, source) ? source : nullptr;
}

std::string checkSignChange(Rewriter& rewriter, const IntegerConversion& conversion) {
    const bool isSigned = isSignedInteger(conversion.from);
    const bool isSmall = sizeOf(conversion.from) < 4;
    // Wide signed values are made unsigned on purpose all the time, as in `uint x = id + dx`.
    if (!rewriter.checks(Kind::Signedness) || (!isSmall && (isSigned || conversion.mayStandForNegative))) {
        return conversion.value.text;
    }
    const Site site{
        .rule = isSmall ? Rule::SignChange : Rule::TooLargeForSigned,
        .severity = isSmall && !becomesLane(rewriter.code, conversion.at) ? Severity::Error : Severity::Warning,
        .type = std::string(nameOf(conversion.to))};
    return checkValue(rewriter, conversion.value, isSigned ? "{0} >= 0" : "(" + site.type + "){0} >= 0", site,
                      conversion.at);
}

std::string checkNegativeDivision(Rewriter& rewriter, const IntegerConversion& conversion,
                                  clang::BinaryOperatorKind operation) {
    if (!rewriter.checks(Kind::Signedness) || (operation != clang::BO_Div && operation != clang::BO_Rem) ||
        isSignedInteger(conversion.to)) {
        return conversion.value.text;
    }
    const Site site{.rule = Rule::NegativeDivision,
                    .operation = clang::BinaryOperator::getOpcodeStr(operation).str(),
                    .type = std::string(nameOf(conversion.to))};
    return checkValue(rewriter, conversion.value, "{0} >= 0", site, conversion.at);
}

std::optional<std::string> checkNegativeWidened(Rewriter& rewriter, const clang::CastExpr* widening) {
    const clang::Expr* source = widening->getSubExpr();
    const bool widens = widening->getCastKind() == clang::CK_IntegralToFloating ||
                        (widening->getCastKind() == clang::CK_IntegralCast &&
                         sizeOf(rewriter.context, widening->getType()) > sizeOf(rewriter.context, source->getType()));
    std::vector<const clang::Expr*> operands;
    if (rewriter.checks(Kind::Signedness) && widens && source->getType()->isUnsignedIntegerType()) {
        collectSignedOperands(rewriter, source, operands);
    }
    if (operands.empty()) {
        return std::nullopt;
    }
    Steps steps;
    const std::string flag = rewriter.hold(steps, "bool", "false");
    for (const clang::Expr* operand : operands) {
        rewriter.negativeFlags[operand] = flag;
    }
    const std::string twin = withSign(rewriter.elementType(source->getType()).value_or(ElementType{}), true).name();
    const Site site{.rule = Rule::NegativeWidened, .type = rewriter.typeName(widening->getType())};
    return steps.then(checkValue(rewriter, rewriteOperand(rewriter, source),
                                 fmt::format("!{} || ({}){{0}} >= 0", flag, twin), site, source));
}

std::optional<std::string> checkNegativeCompared(Rewriter& rewriter, const clang::BinaryOperator* comparison) {
    const bool isLeft = signedMadeUnsigned(rewriter, comparison->getLHS()) != nullptr;
    const clang::Expr* signedSide = signedMadeUnsigned(rewriter, isLeft ? comparison->getLHS() : comparison->getRHS());
    if (!rewriter.checks(Kind::Signedness) || signedSide == nullptr) {
        return std::nullopt;
    }
    Steps steps;
    const Operand left = holdOperand(rewriter, steps, isLeft ? signedSide : comparison->getLHS());
    const Operand right = holdOperand(rewriter, steps, isLeft ? comparison->getRHS() : signedSide);
    const std::string answer =
        rewriter.hold(steps, "int", fmt::format("{} {} {}", left.text, comparison->getOpcodeStr().str(), right.text));
    const auto operation =
        isLeft ? comparison->getOpcode() : clang::BinaryOperator::reverseComparisonOp(comparison->getOpcode());
    const bool trueAnswer = operation == clang::BO_LT || operation == clang::BO_LE || operation == clang::BO_NE;
    const std::string& negative = isLeft ? left.text : right.text;
    const Site site{.rule = Rule::NegativeCompared,
                    .type = rewriter.typeName(comparison->getLHS()->getType()),
                    .text = rewriter.plan.tree.text(comparison)};
    steps.add(rewriter.require(fmt::format("{} >= 0 || {} == {:d}", negative, answer, trueAnswer), site, comparison,
                               {negative, isLeft ? right.text : left.text, answer}));
    return steps.then(answer);
}

}  // namespace clcheck
