#include "compiler/analysis/barrier_exits.hpp"

#include <algorithm>

#include "compiler/analysis/uniformity.hpp"

namespace clcheck {
namespace {

using Jumps = std::unordered_set<const clang::Stmt*>;

/// `body` is that of a function, a loop or a switch. `leaves` says whether a node jumps to its end.
bool partsWithin(const KernelCode& code, const clang::Stmt* body, bool startsWithJump, const Jumps& divergent,
                 const std::function<bool(const clang::Stmt*)>& leaves) {
    bool hasJumped = startsWithJump;
    bool isPastSkippableBarrier = false;
    for (const clang::Stmt* statement : isa<clang::CompoundStmt>(body) ? evaluatedChildren(body) : std::vector{body}) {
        hasJumped = hasJumped || anyNode(statement, leaves);
        isPastSkippableBarrier = isPastSkippableBarrier || (hasJumped && code.hasBarrier(statement));
        if (isPastSkippableBarrier &&
            anyNode(statement, [&](const clang::Stmt* node) { return divergent.contains(node) && leaves(node); })) {
            return true;
        }
    }
    return false;
}

bool partsWithinStatement(const KernelCode& code, const clang::Stmt* statement, const Jumps& divergent) {
    const auto* selection = dyn_cast<clang::SwitchStmt>(statement);
    const auto loop = asLoop(statement);
    if ((selection == nullptr && !loop) || !code.hasBarrier(statement)) {
        return false;
    }
    return partsWithin(code, loop ? loop->body : selection->getBody(), !loop, divergent, [&](const clang::Stmt* node) {
        return isa<clang::BreakStmt, clang::ContinueStmt>(node) && code.jumpTarget(node) == statement;
    });
}

}  // namespace

bool mayPartAfterSkippableBarrier(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo) {
    if (!code.hasBarrier(code.kernel()->getBody())) {
        return false;
    }
    const Jumps divergent = divergentJumps(code, objects, pointsTo);
    return std::ranges::any_of(code.functions(), [&](const clang::FunctionDecl* function) {
        const auto returns = [](const clang::Stmt* node) { return isa<clang::ReturnStmt, clang::GotoStmt>(node); };
        return partsWithin(code, function->getBody(), false, divergent, returns) ||
               anyNode(function->getBody(),
                       [&](const clang::Stmt* node) { return partsWithinStatement(code, node, divergent); });
    });
}

}  // namespace clcheck
