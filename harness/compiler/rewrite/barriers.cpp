#include "compiler/rewrite/async_copy.hpp"
#include "compiler/rewrite/collectives.hpp"
#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/origins.hpp"
#include "compiler/rewrite/predication.hpp"

namespace clcheck {
namespace {

std::string whenOn(const Steps& steps) {
    return steps.empty() ? "" : "if (!clc_off) {\n" + steps.asStatement() + "}\n";
}

struct BarrierCall {
    std::string flags;  ///< Can be read many times.
    std::string text;   ///< Also fences the shadows.
};

/// The steps evaluate the arguments. A work-item that is switched off has not, and passes `whenOff`.
std::string barrierArgument(Rewriter& rewriter, Steps& steps, const clang::Expr* argument, const char* whenOff) {
    // A constant after a comma must stay one; see Quirk::NeedsConstantFlags.
    const auto* list = dyn_cast<clang::BinaryOperator>(argument->IgnoreParenImpCasts());
    if (list != nullptr && list->isCommaOp() && !rewriter.code.hasBarrier(list)) {
        steps.add(rewriteValue(rewriter, list->getLHS()));
        return barrierArgument(rewriter, steps, list->getRHS(), whenOff);
    }
    if (isConstant(rewriter, argument)) {
        return "(" + rewriteValue(rewriter, argument) + ")";
    }
    const std::string held = holdOperand(rewriter, steps, argument).text;
    return rewriter.scope.isPredicated ? fmt::format("(clc_off ? {} : {})", whenOff, held) : held;
}

BarrierCall rewriteBarrierCall(Rewriter& rewriter, Steps& steps, const clang::CallExpr* call) {
    const std::string flags = barrierArgument(rewriter, steps, call->getArg(0), "0");
    const std::string scope = call->getNumArgs() > 1
                                  ? ", " + barrierArgument(rewriter, steps, call->getArg(1), "memory_scope_work_group")
                                  : "";
    rewriter.notify(&Observer::beforeBarrier, call, steps);
    return {flags, fmt::format("{}({} | CLC_SHADOW_FENCES{}), clc_spacer()", builtinOf(call).name, flags, scope)};
}

Steps afterBarrier(Rewriter& rewriter, const clang::CallExpr* call, const std::string& flags) {
    Steps steps;
    rewriter.notify(&Observer::afterBarrier, call, flags, steps);
    return steps;
}

unsigned addDivergenceSite(Rewriter& rewriter, const clang::CallExpr* call) {
    return rewriter.addSite({.rule = Rule::BarrierDivergence, .operation = builtinOf(call).name}, call);
}

/// Says whether any of the call's team arrives, and reports those that then do not.
std::string countArrivals(Rewriter& rewriter, const clang::CallExpr* call) {
    const bool isOfGroup = builtinOf(call).team == Team::Group;
    if (!isOfGroup) {
        rewriter.define("CLC_SUB_GROUP_VOTE");
    }
    return fmt::format("{}(clc, !clc_off, {})", isOfGroup ? "clc_voted_barrier" : "clc_sub_group_arrives",
                       addDivergenceSite(rewriter, call));
}

std::string hoistBarrier(Rewriter& rewriter, const clang::CallExpr* call) {
    Steps steps;
    const BarrierCall barrier = rewriteBarrierCall(rewriter, steps, call);
    const std::string after = afterBarrier(rewriter, call, barrier.flags).asStatement();
    rewriter.evaluated[call] = {.value = "((void)0)"};
    if (builtinOf(call).team == Team::SubGroup) {
        return fmt::format("{}{};\nif ({}) {{\n{}}}\n", whenOn(steps), barrier.text, countArrivals(rewriter, call),
                           after);
    }
    return whenOn(steps) +
           fmt::format("clc_cast_vote(clc, !clc_off);\n{};\nif (clc_count_arrivals(clc, !clc_off, {})) {{\n{}}}\n",
                       barrier.text, addDivergenceSite(rewriter, call), after);
}

std::string hoistCollective(Rewriter& rewriter, const clang::CallExpr* call) {
    const Collective collective = prepareCollective(rewriter, call, true);
    rewriter.evaluated[call] = {.value = collective.result};
    // Any work-items may make a shuffle.
    const std::string count = collective.builtin.team == Team::None ? "" : countArrivals(rewriter, call) + ";\n";
    return whenOn(collective.own) + count + collective.together.asStatement();
}

std::string hoistGroupCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const GroupCall group = prepareGroupCall(rewriter, call);
    rewriter.evaluated[call] = {.value = group.result};
    return fmt::format("{}{};\n{}clc_barrier(clc);\n", whenOn(group.beforeVote), countArrivals(rewriter, call),
                       whenOn(group.afterVote));
}

std::string hoistUserCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const UserCall rewritten = rewriteUserCall(rewriter, call);
    Steps steps;
    Pointer result{.value = "((void)0)"};
    if (call->getType()->isVoidType()) {
        steps.add(rewritten.text);
    } else {
        result.value = rewriter.hold(steps, call->getType(), rewritten.text);
    }
    if (call->getType()->isPointerType()) {
        result.origin = takeResultOrigin(rewriter, steps, rewriter.pointsTo.ofPointer(call));
    }
    rewriter.evaluated[call] = result;
    return whenOn(rewritten.steps) + steps.asStatement();
}

/// An operand that runs only when `condition` holds.
std::string hoistArm(Rewriter& rewriter, const std::string& condition, const clang::Expr* arm) {
    return fmt::format("if (!clc_off && !({0})) clc_off = {1};\n{2}if (clc_off == {1}) clc_off = 0;\n", condition,
                       rewriter.numberFor(arm), hoistBarriers(rewriter, arm));
}

/// Evaluates the operand that comes first, so that the barriers after it stay after it.
std::string hoistFirst(Rewriter& rewriter, const clang::Expr* first, std::string& value) {
    const std::string earlier = hoistBarriers(rewriter, first);
    Steps steps;
    if (first->getType()->isScalarType()) {
        value = rewriter.hold(steps, first->getType(), rewriteValue(rewriter, first));
    } else {
        steps.add(rewriteValue(rewriter, first));
        value = "((void)0)";
    }
    rewriter.evaluated[first] = {.value = value};
    return earlier + whenOn(steps);
}

}  // namespace

std::string rewriteBarrier(Rewriter& rewriter, const clang::CallExpr* call) {
    Steps steps;
    const BarrierCall barrier = rewriteBarrierCall(rewriter, steps, call);
    steps.add(barrier.text);
    steps.add(afterBarrier(rewriter, call, barrier.flags));
    return steps.then("(void)0");
}

std::string hoistBarriers(Rewriter& rewriter, const clang::Stmt* node) {
    if (node == nullptr || !rewriter.code.hasBarrier(node)) {
        return {};
    }
    if (isa<clang::StmtExpr, clang::BinaryConditionalOperator>(node)) {
        throw Unsupported("a barrier stands inside a GNU extension", node->getBeginLoc());
    }
    std::string first;
    std::string text;
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node);
        choice != nullptr && choice->getCond()->getType()->isScalarType()) {
        text = hoistFirst(rewriter, choice->getCond(), first);
        text += hoistArm(rewriter, first, choice->getTrueExpr());
        return text + hoistArm(rewriter, "!" + first, choice->getFalseExpr());
    }
    if (binary != nullptr && (binary->isCommaOp() || (binary->isLogicalOp() && binary->getType()->isScalarType()))) {
        text = hoistFirst(rewriter, binary->getLHS(), first);
        const std::string condition =
            binary->isCommaOp() ? "true" : (binary->getOpcode() == clang::BO_LOr ? "!" : "") + first;
        return text + hoistArm(rewriter, condition, binary->getRHS());
    }
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        text += hoistBarriers(rewriter, child);
    }
    const BuiltinKind builtin = builtinOf(node).kind;
    if (builtin == BuiltinKind::Barrier) {
        return text + hoistBarrier(rewriter, cast<clang::CallExpr>(node));
    }
    if (builtin == BuiltinKind::AsyncCopy || builtin == BuiltinKind::Wait) {
        return text + hoistGroupCall(rewriter, cast<clang::CallExpr>(node));
    }
    if (rewriter.code.teamOf(node) != Team::None) {
        return text + hoistCollective(rewriter, cast<clang::CallExpr>(node));
    }
    const clang::FunctionDecl* callee = calledDefinition(node);
    return callee != nullptr && rewriter.code.hasBarrier(callee->getBody())
               ? text + hoistUserCall(rewriter, cast<clang::CallExpr>(node))
               : text;
}

}  // namespace clcheck
