#include "compiler/analysis/value_types.hpp"
#include "compiler/checks/checks.hpp"

namespace clcheck {
namespace {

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

class AlwaysFalseCheck : public Observer {
public:
    using Observer::Observer;

    void beforeArithmetic(Arithmetic& arithmetic) override {
        if (!clang::BinaryOperator::isComparisonOp(arithmetic.operation)) {
            return;
        }
        const auto* comparison = cast<clang::BinaryOperator>(arithmetic.at);
        const bool constantIsLeft = constantInteger(rewriter.context, comparison->getLHS()).has_value();
        const clang::Expr* variable = constantIsLeft ? comparison->getRHS() : comparison->getLHS();
        const clang::Expr* constant = constantIsLeft ? comparison->getLHS() : comparison->getRHS();
        const auto operation = constantIsLeft ? clang::BinaryOperator::reverseComparisonOp(comparison->getOpcode())
                                              : comparison->getOpcode();
        if (!rewriter.checks(Rule::AlwaysFalse) || !constantInteger(rewriter.context, constant) ||
            !variable->getType()->isIntegerType() ||
            !neverHolds(operation, rangeByType(rewriter, variable), rewriter.ranges.of(constant).low)) {
            return;
        }
        const clang::QualType type = variable->IgnoreParenImpCasts()->getType();
        const Site site{.rule = Rule::AlwaysFalse,
                        .type = spellingOf(rewriter.context, type),
                        .operandType = rewriter.elementType(type).value_or(ElementType{}).name(),
                        .text = rewriter.plan.tree.text(comparison)};
        arithmetic.steps.add(rewriter.require("false", site, comparison));
    }
};

}  // namespace

std::unique_ptr<Observer> checkAlwaysFalse(Rewriter& rewriter) {
    return std::make_unique<AlwaysFalseCheck>(rewriter);
}

}  // namespace clcheck
