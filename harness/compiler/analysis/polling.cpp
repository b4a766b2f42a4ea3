#include "compiler/analysis/polling.hpp"

#include <algorithm>

#include "compiler/analysis/atomic_order.hpp"
#include "compiler/analysis/retry_loop.hpp"

namespace clcheck {
namespace {

/// What runs in a loop, or in a function with a `goto`, and in the functions that it calls.
class Repeated {
public:
    Repeated(const KernelPlan& plan, const Influence& influence, const clang::Stmt* statement)
        : plan_(plan), influence_(influence), statement_(statement), loop_(asLoop(statement)) {
        add(statement);
    }

    [[nodiscard]] bool polls() const {
        std::vector<Influence::Vertex> news = unknownValues_;
        for (const Influence::Touch& touch : influence_.touches()) {
            if (touch.reads && nodes_.contains(touch.at) && maySeeNews(touch)) {
                news.push_back(influence_.valueOf(touch.at));
            }
        }
        const Influence::Vertex rounds = loop_ ? influence_.roundsOf(statement_) : influence_.regionOf(statement_);
        return hasAssembly_ || (!news.empty() && !(loop_ && retriesExchange(plan_, statement_)) &&
                                influence_.from(std::move(news))[rounds]);
    }

private:
    void add(const clang::Stmt* node) {
        if ((loop_ && node == loop_->start) || !nodes_.insert(node).second) {
            return;
        }
        const Builtin builtin = builtinOf(node);
        hasAssembly_ = hasAssembly_ || isa<clang::AsmStmt>(node);
        hasFence_ = hasFence_ || builtin.kind == BuiltinKind::Fence;
        synchronizes_ = synchronizes_ || builtin.kind == BuiltinKind::Atomic || builtin.team != Team::None;
        if (builtin.kind == BuiltinKind::Opaque || builtin.kind == BuiltinKind::UnknownPointers) {
            unknownValues_.push_back(influence_.valueOf(node));
        }
        if (const clang::FunctionDecl* callee = calledDefinition(node)) {
            add(callee->getBody());
        }
        for (const clang::Stmt* child : evaluatedChildren(node)) {
            add(child);
        }
    }

    /// Whether the condition names a variable that the loop steps.
    [[nodiscard]] bool counts() const {
        return loop_ && anyNode(loop_->condition, [&](const clang::Stmt* node) {
                   const clang::Expr* place = readPlace(node);
                   const clang::VarDecl* variable = place == nullptr ? nullptr : namedVariable(place);
                   return plan_.code.isPlainVariable(variable) &&
                          std::ranges::any_of(plan_.code.facts(variable).changes, [&](const clang::Expr* change) {
                              return nodes_.contains(change) &&
                                     isa<clang::CompoundAssignOperator, clang::UnaryOperator>(change);
                          });
               });
    }

    /// Whether it reads no memory but at addresses that stay, and no variable that the loop changes.
    [[nodiscard]] bool onlyMemoryChanges(const clang::Expr* condition) const {
        return !anyNode(condition, [&](const clang::Stmt* node) {
            const clang::Expr* place = readPlace(node);
            return changedPlace(node) != nullptr ||
                   (place != nullptr && plan_.code.isPlainVariable(rootVariable(place)) &&
                    !isInvariantIn(plan_.code, statement_, cast<clang::Expr>(node)));
        });
    }

    [[nodiscard]] bool maySeeNews(const Influence::Touch& read) const {
        const clang::Expr* address = read.address.front();
        const clang::QualType type =
            isa<clang::CallExpr>(read.at) ? address->getType()->getPointeeType() : address->getType();
        if (!touchesSpace(read, plan_.objects, {AddressSpace::Global, AddressSpace::Local})) {
            return false;
        }
        if (read.isAtomic) {
            // A counter that the loop itself moves on gets to its end without help.
            return !drawsTicket(plan_.code, influence_, read.at);
        }
        if (hasFence_ || (!type.isNull() && type.isVolatileQualified())) {
            return true;
        }
        // Programs also poll with plain loads, which works for as long as the compiler repeats them.
        const bool stays = !plan_.code.encloses(statement_, read.at) || isInvariantIn(plan_.code, statement_, address);
        const bool isTested = loop_ && plan_.code.encloses(loop_->condition, read.at);
        return touchesSpace(read, plan_.objects, {AddressSpace::Global}) && stays && !counts() &&
               (synchronizes_ || (isTested && onlyMemoryChanges(loop_->condition)));
    }

    const KernelPlan& plan_;
    const Influence& influence_;
    const clang::Stmt* statement_;
    std::optional<Loop> loop_;
    std::unordered_set<const clang::Stmt*> nodes_;
    std::vector<Influence::Vertex> unknownValues_;
    bool hasAssembly_ = false;
    bool hasFence_ = false;
    bool synchronizes_ = false;
};

}  // namespace

bool mayPoll(const KernelPlan& plan, const Influence& influence) {
    const auto polls = [&](const clang::Stmt* statement) { return Repeated(plan, influence, statement).polls(); };
    return std::ranges::any_of(plan.code.functions(), [&](const clang::FunctionDecl* function) {
        const clang::Stmt* body = function->getBody();
        return anyNode(body, [&](const clang::Stmt* node) { return asLoop(node) && polls(node); }) ||
               (anyNode(body, [](const clang::Stmt* node) { return isa<clang::GotoStmt>(node); }) && polls(body));
    });
}

}  // namespace clcheck
