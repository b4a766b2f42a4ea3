#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/origins.hpp"

namespace clcheck {

UserCall rewriteUserCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const clang::FunctionDecl* callee = calledDefinition(call);
    const bool isPredicated = rewriter.plan.isPredicated && rewriter.code.hasBarrier(callee->getBody());
    UserCall rewritten{call};
    std::string arguments = isPredicated ? "clc, clc_off ? -1 : 0" : "clc";
    std::string origins;
    for (const clang::ParmVarDecl* parameter : callee->parameters()) {
        const clang::Expr* argument = call->getArg(parameter->getFunctionScopeIndex());
        const clang::QualType type = parameter->getType();
        if (!rewriter.pointsTo.isFollowed(parameter)) {
            const std::string value = rewriteValue(rewriter, argument);
            const bool canBeHeld = !type->isOpenCLSpecificType() || type->isEventT();
            const bool mustBeHeld = isPredicated || !isConstant(rewriter, argument);
            arguments += ", " + (canBeHeld && mustBeHeld ? rewriter.hold(rewritten.steps, type, value) : value);
            continue;
        }
        const Pointer pointer = rewritePointer(rewriter, argument);
        rewritten.steps.add(pointer.steps);
        arguments += ", " + rewriter.hold(rewritten.steps, type, pointer.value);
        const ProvenanceVariables provenance = provenanceOf(rewriter, parameter);
        if (!provenance.object.empty()) {
            origins += ", " + rewriter.hold(rewritten.steps, "uint", pointer.origin.object);
        }
        if (!provenance.offset.empty()) {
            origins += ", " + rewriter.hold(rewritten.steps, "size_t", pointer.origin.offset.text());
        }
    }
    // Only now, since a call among the arguments could be to the same function.
    for (const clang::ParmVarDecl* parameter : callee->parameters()) {
        rewriter.notify(&Observer::beforeDeclaration, parameter, rewritten.steps);
    }
    rewritten.text = fmt::format("{}({}{})", rewriter.functionName(callee), arguments, origins);
    rewriter.notify(&Observer::onUserCall, rewritten);
    return rewritten;
}

}  // namespace clcheck
