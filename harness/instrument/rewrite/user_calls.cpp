#include <algorithm>

#include "instrument/rewrite/expressions.hpp"
#include "instrument/rewrite/origins.hpp"

namespace clcheck {

UserCall rewriteUserCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const clang::FunctionDecl* callee = calledDefinition(call);
    const bool isPredicated = rewriter.plan.isPredicated && rewriter.code.hasBarrier(callee->getBody());
    UserCall rewritten{call};
    std::string arguments = isPredicated ? "clc, clc_off ? -1 : 0" : "clc";
    std::string origins;
    // A call among the arguments could be to the same function, and would overwrite the maps of its parameters.
    const bool passesMaps = std::none_of(call->arg_begin(), call->arg_end(), [](const clang::Expr* argument) {
        return anyNode(argument, [](const clang::Stmt* node) { return calledDefinition(node) != nullptr; });
    });
    Steps resets;
    for (const clang::ParmVarDecl* parameter : callee->parameters()) {
        const clang::Expr* argument = call->getArg(parameter->getFunctionScopeIndex());
        const clang::QualType type = parameter->getType();
        if (!rewriter.pointsTo.isFollowed(parameter)) {
            const auto copy = passesMaps ? rewriteCopy(rewriter, parameter, argument) : std::nullopt;
            const std::string value = copy ? *copy : rewriteValue(rewriter, argument);
            if (!copy) {
                rewriter.notify(&Observer::beforeDeclaration, parameter, resets);
            }
            const bool canBeHeld = !type->isOpenCLSpecificType() || type->isEventT();
            const bool mustBeHeld =
                isPredicated || ((!type->isRecordType() || !passesMaps) && !isConstant(rewriter, argument));
            arguments += ", " + (canBeHeld && mustBeHeld ? rewriter.hold(rewritten.steps, type, value) : value);
            continue;
        }
        const Pointer pointer = rewritePointer(rewriter, argument);
        rewritten.steps.add(pointer.steps);
        arguments += ", " + rewriter.hold(rewritten.steps, type, pointer.value);
        const Companions companions = companionsOf(rewriter, parameter);
        if (!companions.object.empty()) {
            origins += ", " + rewriter.hold(rewritten.steps, "uint", pointer.origin.object);
        }
        if (!companions.offset.empty()) {
            origins += ", " + rewriter.hold(rewritten.steps, "size_t", pointer.origin.offset.text());
        }
    }
    rewritten.steps.add(resets);
    rewritten.text = fmt::format("{}({}{})", rewriter.functionName(callee), arguments, origins);
    rewriter.notify(&Observer::onUserCall, rewritten);
    return rewritten;
}

}  // namespace clcheck
