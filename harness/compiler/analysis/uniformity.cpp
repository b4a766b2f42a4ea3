#include "compiler/analysis/uniformity.hpp"

#include <algorithm>

namespace clcheck {
namespace {

/// Spreads "may differ within a team" over variables and control flow until nothing changes.
class Divergence {
public:
    /// Only calls that need at least the team `waiting` count as barriers.
    Divergence(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo, Team team, Team waiting)
        : code_(code), objects_(objects), pointsTo_(pointsTo), team_(team), waiting_(waiting) {
        for (std::size_t known = ~std::size_t{0}; known != varying_.size() + leftEarly_.size();) {
            known = varying_.size() + leftEarly_.size();
            for (const clang::FunctionDecl* function : code.functions()) {
                function_ = function;
                afterJumpTo_.clear();
                hasReturned_ = false;
                walk(function->getBody(), false);
            }
        }
    }

    [[nodiscard]] bool reachesBarrier() const { return reachesBarrier_; }
    [[nodiscard]] const std::unordered_set<const clang::Stmt*>& jumps() const { return jumps_; }

private:
    [[nodiscard]] bool loadVaries(const clang::Expr* place) const {
        if (code_.isPlainVariable(rootVariable(place)) || isa<clang::CompoundLiteralExpr>(place)) {
            return false;
        }
        return std::ranges::any_of(pointsTo_.ofPlace(place).objects, [&](unsigned id) {
            const Object& object = objects_[id];
            return id == lostObject || object.isWritten || object.hasUnknownAccess ||
                   object.space == AddressSpace::Private;
        });
    }

    /// Whether it gives all of the team one value, whatever they pass.
    [[nodiscard]] bool unifies(const Builtin& builtin) const {
        const std::string& name = builtin.name;
        return builtin.kind == BuiltinKind::Collective && builtin.team >= team_ && !builtin.isForeign &&
               name.find("scan") == std::string::npos;
    }

    [[nodiscard]] bool resultVaries(const Builtin& builtin) const {
        if (builtin.name == "get_sub_group_id" || builtin.name == "get_sub_group_size") {
            return team_ == Team::Group;
        }
        const bool isOwnId = (builtin.name.ends_with("_id") && builtin.name != "get_group_id") ||
                             builtin.name.starts_with("get_sub_group_");
        return isOwnId || (builtin.kind != BuiltinKind::None && builtin.kind != BuiltinKind::Pure);
    }

    [[nodiscard]] bool varies(const clang::Stmt* node) const {
        if (node == nullptr) {
            return false;
        }
        if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
            return varying_.contains(name->getDecl());
        }
        const Builtin builtin = builtinOf(node);
        if (unifies(builtin)) {
            return false;
        }
        const auto* value = dyn_cast<clang::Expr>(node);
        const clang::Expr* place = value == nullptr ? nullptr : loadedPlace(value);
        place = place != nullptr ? place : changedPlace(node);
        if (const auto* bits = dyn_cast<clang::AsTypeExpr>(node); bits != nullptr && bits->getSrcExpr()->isGLValue()) {
            place = bits->getSrcExpr()->IgnoreParens();
        }
        return (place != nullptr ? loadVaries(place) : resultVaries(builtin)) ||
               std::ranges::any_of(evaluatedChildren(node), [&](const clang::Stmt* child) { return varies(child); });
    }

    void noteEffects(const clang::Stmt* node, bool diverged) {
        const bool isApart = diverged || !afterJumpTo_.empty();
        if (isApart && isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(node)) {
            jumps_.insert(node);
        }
        if (const clang::Expr* place = changedPlace(node)) {
            if (rootVariable(place) != nullptr && (isApart || varies(node))) {
                varying_.insert(rootVariable(place));
            }
        } else if (const auto* statement = dyn_cast<clang::DeclStmt>(node)) {
            for (const clang::Decl* declaration : statement->decls()) {
                if (const auto* variable = dyn_cast<clang::VarDecl>(declaration);
                    variable != nullptr && varies(variable->getInit())) {
                    varying_.insert(variable);
                }
            }
        } else if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
            noteCall(call, isApart || hasReturned_);
        } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(node)) {
            if (isApart || varies(exit->getRetValue())) {
                varying_.insert(function_->redecls_begin(), function_->redecls_end());
            }
            hasReturned_ = hasReturned_ || isApart;
        } else if (isa<clang::BreakStmt, clang::ContinueStmt>(node) && isApart) {
            afterJumpTo_.insert(code_.jumpTarget(node));
            if (isa<clang::BreakStmt>(node)) {
                leftEarly_.insert(code_.jumpTarget(node));
            }
        } else if (isa<clang::GotoStmt>(node) && (isApart || hasReturned_)) {
            leftEarly_.insert(function_->getBody());
        }
    }

    void noteCall(const clang::CallExpr* call, bool isApart) {
        const clang::FunctionDecl* callee = calledDefinition(call);
        const bool waits = (callee != nullptr ? code_.teamWithin(callee->getBody()) : code_.teamOf(call)) >= waiting_;
        reachesBarrier_ = reachesBarrier_ || (waits && isApart);
        for (unsigned index = 0; callee != nullptr && index < callee->getNumParams(); ++index) {
            if (varies(call->getArg(index))) {
                varying_.insert(callee->getParamDecl(index));
            }
        }
    }

    void walkLoop(const clang::Stmt* node, const Loop& loop, bool diverged) {
        walk(loop.start, diverged);
        diverged = diverged || leftEarly_.contains(node) || varies(loop.condition);
        const bool hadReturned = hasReturned_;
        walk(loop.condition, diverged);
        walk(loop.body, diverged);
        afterJumpTo_.erase(node);
        walk(loop.step, diverged);
        // Those who stay meet the loop's barriers again.
        reachesBarrier_ = reachesBarrier_ || (hasReturned_ != hadReturned && code_.teamWithin(node) >= waiting_);
    }

    void walk(const clang::Stmt* node, bool diverged) {
        if (node == nullptr) {
            return;
        }
        if (const auto loop = asLoop(node)) {
            walkLoop(node, *loop, diverged);
            return;
        }
        const clang::Expr* condition = decidingChild(node);
        const bool splits = varies(condition) || leftEarly_.contains(node);
        for (const clang::Stmt* child : evaluatedChildren(node)) {
            walk(child, diverged || (splits && child != condition));
        }
        afterJumpTo_.erase(node);
        noteEffects(node, diverged);
    }

    const KernelCode& code_;
    const ObjectTable& objects_;
    const PointsTo& pointsTo_;
    Team team_;
    Team waiting_;
    std::unordered_set<const clang::Decl*> varying_;
    std::unordered_set<const clang::Stmt*> leftEarly_;    ///< Statements that only some work-items jump out of.
    std::unordered_set<const clang::Stmt*> afterJumpTo_;  ///< Those whose end some work-items are now waiting at.
    std::unordered_set<const clang::Stmt*> jumps_;
    const clang::FunctionDecl* function_ = nullptr;
    bool hasReturned_ = false;
    bool reachesBarrier_ = false;
};

}  // namespace

bool barriersAreUniform(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo,
                        bool subGroupsKeepTogether) {
    const auto staysTogether = [&](Team team, Team waiting) {
        return code.teamWithin(code.kernel()->getBody()) < waiting ||
               !Divergence(code, objects, pointsTo, team, waiting).reachesBarrier();
    };
    return staysTogether(Team::Group, Team::SubGroup) ||
           (!subGroupsKeepTogether && staysTogether(Team::Group, Team::Group) &&
            staysTogether(Team::SubGroup, Team::SubGroup));
}

std::unordered_set<const clang::Stmt*> divergentJumps(const KernelCode& code, const ObjectTable& objects,
                                                      const PointsTo& pointsTo) {
    return Divergence(code, objects, pointsTo, Team::Group, Team::Group).jumps();
}

}  // namespace clcheck
