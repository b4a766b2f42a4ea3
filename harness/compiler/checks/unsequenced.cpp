#include "compiler/checks/checks.hpp"

namespace clcheck {
namespace {

/// Whether all effects of this operand are done before the rest of the expression goes on.
bool endsAtSequencePoint(const clang::Stmt* outer, const clang::Stmt* operand) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(outer);
    const clang::Expr* first = binary != nullptr && binary->isCommaOp() ? binary->getLHS() : decidingChild(outer);
    return operand == first && (!first->getType()->isVectorType() || (binary != nullptr && binary->isCommaOp()));
}

/// Whether its operands run one after the other, or only one of them does.
bool ordersOperands(const clang::Stmt* node) {
    // The operands of a vector literal are evaluated as a function's arguments are.
    const auto* list = dyn_cast<clang::InitListExpr>(node);
    return list != nullptr ? !list->getType()->isVectorType() : endsAtSequencePoint(node, *node->child_begin());
}

bool isWrittenAlike(const KernelPlan& plan, const clang::Stmt* node, const clang::Expr* place) {
    if (node == nullptr || node->getStmtClass() != place->getStmtClass()) {
        return false;
    }
    return isa<clang::DeclRefExpr>(place) ? namedVariable(cast<clang::Expr>(node)) == namedVariable(place)
                                          : plan.tree.text(node) == plan.tree.text(place);
}

/// Whether the node is the place, or reads a whole of which the place is a part.
bool usesPlace(const KernelPlan& plan, const clang::Stmt* node, const clang::Expr* place) {
    for (const clang::Expr* whole = enclosingPlace(place); whole != nullptr; whole = enclosingPlace(whole)) {
        if (isWrittenAlike(plan, readPlace(node), whole)) {
            return true;
        }
    }
    return isWrittenAlike(plan, node, place);
}

/// The expression in which a change of a place and another use of it have no order, as `t[j] + j++`.
const clang::Expr* unorderedAround(const KernelPlan& plan, const clang::Expr* change) {
    const KernelCode& code = plan.code;
    const clang::Expr* place = changedPlace(change);
    // With effects of its own, the same text may mean another place each time.
    if (place == nullptr || anyNode(place, [](const clang::Stmt* node) {
            return changedPlace(node) != nullptr ||
                   (isa<clang::CallExpr>(node) && builtinOf(node).kind != BuiltinKind::Pure);
        })) {
        return nullptr;
    }
    const auto namesIt = [&](const clang::Stmt* node) { return usesPlace(plan, node, place); };
    bool isDone = false;
    for (const clang::Stmt* part = change; llvm::isa_and_nonnull<clang::Expr>(code.parent(part));
         part = code.parent(part)) {
        const auto* outer = cast<clang::Expr>(code.parent(part));
        const auto clashes = [&](const clang::Stmt* other) {
            // A plain assignment stores after its right side has been evaluated.
            const bool isStoredLater =
                isDone && !isa<clang::CompoundAssignOperator>(outer) && other == changedPlace(outer) && namesIt(other);
            return other != part && !isStoredLater && anyNode(other, namesIt);
        };
        if (!ordersOperands(outer) && std::ranges::any_of(evaluatedChildren(outer), clashes)) {
            return outer;
        }
        isDone = isDone || isa<clang::CallExpr>(outer) || endsAtSequencePoint(outer, part);
    }
    return nullptr;
}

class SequenceCheck : public Observer {
public:
    using Observer::Observer;

    void onValue(const clang::Expr* value, std::string& text) override { text = stepsFor(value).then(text); }
    void onPointer(const clang::Expr* value, Pointer& pointer) override { pointer.steps.add(stepsFor(value)); }

private:
    Steps stepsFor(const clang::Expr* value) {
        Steps steps;
        if (const clang::Expr* around =
                rewriter.checks(Rule::Unsequenced) ? unorderedAround(rewriter.plan, value) : nullptr) {
            const Site site{.rule = Rule::Unsequenced,
                            .operation = rewriter.plan.tree.text(value),
                            .text = rewriter.plan.tree.text(changedPlace(value))};
            steps.add(rewriter.require("false", site, around));
        }
        return steps;
    }
};

}  // namespace

std::unique_ptr<Observer> checkSequence(Rewriter& rewriter) {
    return std::make_unique<SequenceCheck>(rewriter);
}

}  // namespace clcheck
