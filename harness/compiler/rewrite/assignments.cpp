#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/memory_access.hpp"

namespace clcheck {
namespace {

std::string rewritePlainAssignment(Rewriter& rewriter, const clang::BinaryOperator* assignment) {
    const clang::Expr* target = assignment->getLHS()->IgnoreParens();
    // Clang evaluates the right side first.
    const std::string value = rewriteValue(rewriter, assignment->getRHS());
    Place place = rewritePlace(rewriter, target);
    if (needsNoChecks(rewriter, place)) {
        return storeTo(rewriter, std::move(place), value, false);
    }
    Steps steps;
    const std::string held = rewriter.hold(steps, place.type, value);
    return steps.then(storeTo(rewriter, std::move(place), held, rewriter.code.isValueUsed(assignment)));
}

/// A compound assignment, ++ or --.
struct Update {
    const clang::Expr* expression = nullptr;
    clang::BinaryOperatorKind operation = clang::BO_Add;
    Operand right;
    clang::QualType computationType;
    bool givesOldValue = false;
};

Update describeUpdate(Rewriter& rewriter, Steps& steps, const clang::Expr* expression) {
    if (const auto* compound = dyn_cast<clang::CompoundAssignOperator>(expression)) {
        // A right side without effects stays in the expression, where a product can still be fused with the sum.
        const clang::Expr* right = compound->getRHS();
        return {expression, clang::BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()),
                right->HasSideEffects(rewriter.context) ? holdOperand(rewriter, steps, right)
                                                        : rewriteOperand(rewriter, right),
                compound->getComputationResultType()};
    }
    const auto* unary = cast<clang::UnaryOperator>(expression);
    const clang::QualType type = unary->getType();
    const bool isPromoted = type->isIntegerType() && sizeOf(rewriter.context, type) < 4;
    const clang::QualType computationType = isPromoted ? clang::QualType(rewriter.context.IntTy) : type;
    return {expression,
            unary->isIncrementOp() ? clang::BO_Add : clang::BO_Sub,
            {fmt::format("(({})1)", rewriter.typeName(computationType)), computationType, {1, 1}},
            computationType,
            unary->isPostfix()};
}

std::string updatedValue(Rewriter& rewriter, const Update& update, const Operand& old) {
    const clang::QualType type = update.computationType;
    Conversion widened{Conversion::Role::UpdatedOperand, old, type, update.expression, update.operation};
    rewriter.notify(&Observer::onConversion, widened);
    Operand left = widened.value;
    left.text = fmt::format("(({})({}))", rewriter.typeName(type), left.text);
    left.type = type;
    const Interval whole = rewriter.ranges.ofType(type);
    left.range = left.range.within(whole) ? left.range : whole;
    const Operand right{"(" + update.right.text + ")", update.right.type, update.right.range};
    const auto element = rewriter.elementType(type).value_or(ElementType{});
    const Interval exact =
        exactResult(update.operation, left.range, right.range, static_cast<unsigned>(8 * sizeOf(element.scalar)));
    const Operand result{
        "(" + rewriteArithmetic(rewriter, update.operation, left, right, type, update.expression) + ")", type,
        exact.within(whole) ? exact : whole};
    Conversion narrowed{Conversion::Role::UpdatedResult, result, old.type, update.expression, update.operation};
    rewriter.notify(&Observer::onConversion, narrowed);
    return narrowed.value.text;
}

std::string rewriteUpdate(Rewriter& rewriter, const clang::Expr* expression) {
    Steps steps;
    const Update update = describeUpdate(rewriter, steps, expression);
    const clang::Expr* target = changedPlace(expression);
    MemoryAccess access(rewriter, rewritePlace(rewriter, target), AccessKind::Write);
    access.decide();
    steps.add(access.steps());
    const clang::QualType type = target->getType();
    const Operand old{rewriter.hold(steps, type, access.read(nullptr, true)), type, rewriter.ranges.of(target)};
    const std::string updated = rewriter.hold(steps, type, updatedValue(rewriter, update, old));
    steps.add(access.write(updated, true));
    return steps.then(update.givesOldValue ? old.text : updated);
}

}  // namespace

std::string rewriteAssignment(Rewriter& rewriter, const clang::Expr* expression) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
    return binary != nullptr && binary->getOpcode() == clang::BO_Assign ? rewritePlainAssignment(rewriter, binary)
                                                                        : rewriteUpdate(rewriter, expression);
}

}  // namespace clcheck
