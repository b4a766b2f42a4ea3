#include "compiler/checks/race/race_sites.hpp"

#include "runtime/layout.h"

namespace clcheck {
namespace {

/// Whether the access is either half of `if (!flag) flag = 1`.
bool isTestAndSet(const Rewriter& rewriter, const clang::Expr* place) {
    const std::string spelling = rewriter.plan.tree.text(place);
    const auto isThePlace = [&](const clang::Expr* other) {
        return other != nullptr && rewriter.plan.tree.text(other) == spelling;
    };
    const auto reads = [&](const clang::Stmt* node) {
        return isa<clang::Expr>(node) && isThePlace(loadedPlace(cast<clang::Expr>(node)));
    };
    const auto setsConstant = [&](const clang::Stmt* node) {
        const auto* assignment = dyn_cast<clang::BinaryOperator>(node);
        return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign && isThePlace(changedPlace(node)) &&
               assignment->getRHS()->isEvaluatable(rewriter.context);
    };
    for (const clang::Stmt* outer = place; outer != nullptr; outer = rewriter.code.parent(outer)) {
        const auto* branch = dyn_cast<clang::IfStmt>(outer);
        const clang::Stmt* consumer = rewriter.code.user(place);
        if (branch != nullptr && (rewriter.code.encloses(branch->getCond(), place) || setsConstant(consumer)) &&
            anyNode(branch->getCond(), reads) && anyNode(branch->getThen(), setsConstant)) {
            return true;
        }
    }
    return false;
}

/// For a whole vector that is loaded into a variable of which only lanes are named: those lanes.
std::vector<unsigned> lanesUsedOf(const KernelCode& code, const clang::Expr* place) {
    const auto* load = dyn_cast_or_null<clang::Expr>(code.user(place));
    if (load == nullptr || !place->getType()->isVectorType() || readPlace(load) != place) {
        return {};
    }
    std::vector<unsigned> lanes;
    for (const clang::VarDecl* variable : declaredVariables(code.user(load))) {
        if (!variable->hasInit() || variable->getInit()->IgnoreParens() != load) {
            continue;
        }
        for (const clang::DeclRefExpr* use : code.facts(variable).uses) {
            const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(code.user(use));
            if (swizzle == nullptr) {
                return {};
            }
            std::ranges::copy(lanesOf(swizzle), std::back_inserter(lanes));
        }
    }
    return lanes;
}

}  // namespace

unsigned RaceSites::add(const Place& place, AccessKind kind, unsigned kinds) {
    unsigned traits = kinds << CLC_KINDS_SHIFT;
    for (const unsigned lane : place.lanes.empty() ? lanesUsedOf(rewriter_.code, place.at) : place.lanes) {
        traits |= 1U << lane;
    }
    traits |= !rewriter_.isScreening() && isTestAndSet(rewriter_, place.at) ? CLC_TEST_AND_SET : 0;
    traits |= handshakes_.mayBeReleased(place.at) ? CLC_BEFORE_RELEASE : 0;
    traits |= handshakes_.mayFollowAcquire(place.at) ? CLC_AFTER_ACQUIRE : 0;
    if (kinds == CLC_READ && !rewriter_.isScreening()) {
        if (!reach_) {
            reach_.emplace(rewriter_.plan);
        }
        traits |= reach_->reachesOutput(place.at, place.origin.targets.objects) ? CLC_REACHES_OUTPUT : 0;
    }
    traits_.push_back(traits);
    rewriter_.result.raceSites.push_back(
        {rewriter_.plan.tree.locate(place.at), kind, place.isAsyncCopy, place.at->getType().isVolatileQualified()});
    return static_cast<unsigned>(traits_.size()) - 1;
}

std::string RaceSites::traitsFunction() const {
    std::string table;
    for (const unsigned traits : traits_) {
        table += fmt::format("{},", traits);
    }
    return fmt::format(
        "__constant uint clc_race_trait_table[] = {{{}}};\n#define clc_race_traits(site) clc_race_trait_table[site]\n",
        table);
}

}  // namespace clcheck
