#include "compiler/analysis/retry_loop.hpp"

#include <algorithm>

#include "compiler/analysis/atomic_order.hpp"
#include "compiler/analysis/written_address.hpp"

namespace clcheck {
namespace {

/// Through casts and reinterpretations.
const clang::Expr* sameBitsAs(const clang::Expr* value) {
    value = value->IgnoreParenCasts();
    const auto* bits = dyn_cast<clang::AsTypeExpr>(value);
    return bits == nullptr ? value : sameBitsAs(bits->getSrcExpr());
}

class Exchange {
public:
    Exchange(const KernelPlan& plan, const clang::Stmt* loop, const clang::CallExpr* call)
        : plan_(plan),
          code_(plan.code),
          loop_(loop),
          call_(call),
          target_(addressInPointer(plan, call->getArg(0))),
          givesTruth_(call->getType()->isBooleanType()) {}

    [[nodiscard]] bool isRetried() const {
        const auto* address = dyn_cast<clang::UnaryOperator>(sameBitsAs(call_->getArg(1)));
        const bool pointsToExpected = address != nullptr && address->getOpcode() == clang::UO_AddrOf;
        return isInEveryRound(call_) && isInvariantIn(code_, loop_, call_->getArg(0)) && successEndsLoop() &&
               (givesTruth_ ? pointsToExpected && holdsLastSeen(address->getSubExpr(), true, 0)
                            : isLastSeen(call_->getArg(1), 0));
    }

private:
    /// A chain of copies this long is a circle.
    static constexpr int mostCopies = 8;

    /// In every round that is followed by another.
    [[nodiscard]] bool isInEveryRound(const clang::Stmt* node) const {
        const clang::Stmt* outer = code_.parent(node);
        if (outer == nullptr || outer == loop_) {
            return outer != nullptr && node != asLoop(loop_)->start;
        }
        const auto* logical = dyn_cast<clang::BinaryOperator>(outer);
        const bool mustHold = logical != nullptr && logical->getOpcode() == clang::BO_LAnd && isNeededToGoOn(logical);
        const clang::Expr* condition = decidingChild(outer);
        return !asLoop(outer) && (condition == nullptr || condition == node || mustHold) && isInEveryRound(outer);
    }

    [[nodiscard]] bool isNeededToGoOn(const clang::Expr* test) const {
        const clang::Stmt* outer = code_.user(test);
        const auto* logical = dyn_cast<clang::BinaryOperator>(outer);
        return outer == loop_ ? code_.encloses(asLoop(loop_)->condition, test)
                              : logical != nullptr && logical->getOpcode() == clang::BO_LAnd && isNeededToGoOn(logical);
    }

    /// What the loop assigns to the variable that holds the place; null for any other change.
    [[nodiscard]] std::vector<const clang::Expr*> assignedTo(const clang::Expr* place) const {
        const clang::VarDecl* variable = rootVariable(place);
        if (variable == nullptr || spaceOf(variable->getType()) != AddressSpace::Private) {
            return {nullptr};
        }
        std::vector<const clang::Expr*> values;
        if (variable->hasInit() && code_.encloses(asLoop(loop_)->body, variable->getInit())) {
            values.push_back(variable->getInit());
        }
        for (const clang::Expr* change : code_.facts(variable).changes) {
            const auto* assignment = dyn_cast<clang::BinaryOperator>(change);
            const bool isCopy = assignment != nullptr && assignment->getOpcode() == clang::BO_Assign;
            if (code_.encloses(loop_, change) && !code_.encloses(asLoop(loop_)->start, change)) {
                values.push_back(isCopy && isInEveryRound(change) ? assignment->getRHS() : nullptr);
            }
        }
        return values;
    }

    [[nodiscard]] bool holdsLastSeen(const clang::Expr* place, bool isRenewedByCall, int copies) const {
        const auto values = assignedTo(place);
        return (isRenewedByCall || !values.empty()) && std::ranges::all_of(values, [&](const clang::Expr* value) {
                   return value != nullptr && isLastSeen(value, copies + 1);
               });
    }

    [[nodiscard]] bool isTarget(const clang::Expr* pointer) const {
        return (target_ && addressInPointer(plan_, pointer) == target_) ||
               plan_.tree.text(sameBitsAs(pointer)) == plan_.tree.text(sameBitsAs(call_->getArg(0)));
    }

    [[nodiscard]] bool isLastSeen(const clang::Expr* value, int copies) const {
        value = sameBitsAs(value);
        if (builtinOf(value).kind == BuiltinKind::Atomic) {
            return !value->getType()->isBooleanType() && isTarget(cast<clang::CallExpr>(value)->getArg(0));
        }
        const clang::Expr* pointer = isa<clang::UnaryOperator>(value) ? dereferencedPointer(value) : nullptr;
        return value->isGLValue() && copies < mostCopies &&
               ((target_ && addressOfPlace(plan_, value) == target_) || (pointer != nullptr && isTarget(pointer)) ||
                holdsLastSeen(value, false, copies));
    }

    [[nodiscard]] bool isResult(const clang::Expr* value) const {
        value = sameBitsAs(value);
        if (changedPlace(value) != nullptr) {
            const auto* assignment = dyn_cast<clang::BinaryOperator>(value);
            return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign &&
                   isResult(assignment->getRHS());
        }
        const auto values = value->isGLValue() ? assignedTo(value) : std::vector{value};
        return values.size() == 1 && values.front() != nullptr && sameBitsAs(values.front()) == call_;
    }

    /// What the test gives after a success, if that is certain.
    [[nodiscard]] std::optional<bool> afterSuccess(const clang::Expr* test) const {
        test = sameBitsAs(test);
        if (givesTruth_ && isResult(test)) {
            return true;
        }
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(test);
            unary != nullptr && unary->getOpcode() == clang::UO_LNot) {
            const auto operand = afterSuccess(unary->getSubExpr());
            return operand ? std::optional(!*operand) : std::nullopt;
        }
        const auto* binary = dyn_cast<clang::BinaryOperator>(test);
        if (binary != nullptr && binary->isLogicalOp()) {
            const bool deciding = binary->getOpcode() == clang::BO_LOr;
            const bool isDecided =
                afterSuccess(binary->getLHS()) == deciding || afterSuccess(binary->getRHS()) == deciding;
            return isDecided ? std::optional(deciding) : std::nullopt;
        }
        const auto isExpected = [&](const clang::Expr* value) {
            const clang::Expr* expected = sameBitsAs(call_->getArg(1));
            return rootVariable(expected) != nullptr && rootVariable(sameBitsAs(value)) == rootVariable(expected);
        };
        if (binary != nullptr && binary->isEqualityOp() && !givesTruth_ &&
            ((isResult(binary->getLHS()) && isExpected(binary->getRHS())) ||
             (isResult(binary->getRHS()) && isExpected(binary->getLHS())))) {
            return binary->getOpcode() == clang::BO_EQ;
        }
        return std::nullopt;
    }

    [[nodiscard]] bool successEndsLoop() const {
        const Loop loop = *asLoop(loop_);
        const auto leaves = [&](const clang::Stmt* statement) {
            const auto* block = dyn_cast<clang::CompoundStmt>(statement);
            statement = block != nullptr && !block->body_empty() ? block->body_back() : statement;
            return isa<clang::ReturnStmt>(statement) ||
                   (isa<clang::BreakStmt>(statement) && code_.jumpTarget(statement) == loop_);
        };
        return (loop.condition != nullptr && afterSuccess(loop.condition) == false) ||
               anyNode(loop.body, [&](const clang::Stmt* node) {
                   const auto* branch = dyn_cast<clang::IfStmt>(node);
                   return branch != nullptr && afterSuccess(branch->getCond()) == true && leaves(branch->getThen()) &&
                          isInEveryRound(branch);
               });
    }

    const KernelPlan& plan_;
    const KernelCode& code_;
    const clang::Stmt* loop_;
    const clang::CallExpr* call_;
    std::optional<WrittenAddress> target_;
    bool givesTruth_;  ///< As the functions of OpenCL C 2.0 do, which leave what they find in their second argument.
};

}  // namespace

bool retriesExchange(const KernelPlan& plan, const clang::Stmt* loop) {
    const auto skipsRest = [](const clang::Stmt* node) { return isa<clang::ContinueStmt, clang::GotoStmt>(node); };
    return !anyNode(loop, skipsRest) && anyNode(loop, [&](const clang::Stmt* node) {
        return comparesAndExchanges(node) && Exchange(plan, loop, cast<clang::CallExpr>(node)).isRetried();
    });
}

}  // namespace clcheck
