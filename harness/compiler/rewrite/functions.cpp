#include "compiler/rewrite/functions.hpp"

#include <clang/AST/TypeLoc.h>

#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/rewrite/origins.hpp"
#include "compiler/rewrite/predication.hpp"
#include "compiler/rewrite/statements.hpp"
#include "compiler/rewrite/type_names.hpp"

namespace clcheck {
namespace {

/// Inlining keeps the work-item's state in registers.
bool isWorthInlining(const Rewriter& rewriter, const clang::FunctionDecl* function) {
    constexpr double mostInlinedChecks = 2000;
    return rewriter.code.hasBarrier(function->getBody()) ||
           (!rewriter.outliner.isOn() && rewriter.plan.weight.checks <= mostInlinedChecks);
}

Span parameterList(const Rewriter& rewriter, const clang::FunctionDecl* function) {
    const clang::FunctionTypeLoc type = function->getFunctionTypeLoc();
    return {rewriter.plan.tree.span(type.getLParenLoc()).end, rewriter.plan.tree.span(type.getRParenLoc()).begin};
}

std::string helperHead(Rewriter& rewriter, const clang::FunctionDecl* function) {
    std::string parameters = rewriter.scope.isPredicated ? "CLC_STATE, int clc_off" : "CLC_STATE";
    parameters += function->param_empty() ? "" : ", " + rewriter.text.of(parameterList(rewriter, function));
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
        if (rewriter.pointsTo.isFollowed(parameter)) {
            const ProvenanceVariables provenance = provenanceOf(rewriter, parameter);
            parameters += provenance.object.empty() ? "" : ", uint " + provenance.object;
            parameters += provenance.offset.empty() ? "" : ", size_t " + provenance.offset;
        }
    }
    const std::string declarator = fmt::format("{}({})", rewriter.functionName(function), parameters);
    // Not `static`, for the reason that state.cl gives.
    return (isWorthInlining(rewriter, function) ? "CLC_INLINE " : "") +
           declare(rewriter.context, rewriter.text, function->getReturnType(), declarator);
}

std::string kernelHead(Rewriter& rewriter, const clang::FunctionDecl* kernel, const KernelEntry& entry) {
    const Span parameters = parameterList(rewriter, kernel);
    const std::string own = kernel->param_empty() ? "" : rewriter.text.of(parameters) + ", ";
    const Span head{rewriter.text.spanOfDefinition(kernel).begin, rewriter.plan.tree.span(kernel->getBody()).begin};
    return entry.attributes() +
           rewriter.text.of(head, {{rewriter.plan.tree.span(kernel->getLocation()), rewriter.functionName(kernel)},
                                   {parameters, own + entry.parameters()}});
}

std::string withTemporaries(Rewriter& rewriter, std::string body) {
    for (const auto& [record, declarations] : rewriter.scope.temporaries) {
        const std::size_t at = record == nullptr ? std::string::npos : body.find(temporariesMarker(rewriter, record));
        if (at != std::string::npos) {
            body.insert(at, declarations);
        }
    }
    return rewriter.scope.temporaries[nullptr] + body;
}

}  // namespace

std::string rewriteFunction(Rewriter& rewriter, const clang::FunctionDecl* function) {
    const auto* block = cast<clang::CompoundStmt>(function->getBody());
    rewriter.scope = {.function = function,
                      .isPredicated = rewriter.plan.isPredicated && rewriter.code.hasBarrier(block)};
    if (rewriter.scope.isPredicated && !function->getReturnType()->isVoidType()) {
        rewriter.scope.result = rewriter.temporary(function->getReturnType());
    }
    std::string body = rewriteArrival(rewriter, block, rewriter.scope.isPredicated);
    body += rewriteBlockContents(rewriter, block, rewriter.scope.isPredicated ? predicate : rewriteStatement);
    std::string head;
    if (function == rewriter.code.kernel()) {
        body += leaveKernel(rewriter).asStatement();
        const KernelEntry entry(rewriter);
        head = kernelHead(rewriter, function, entry);
        body = entry.prologue() + body;
    } else {
        head = helperHead(rewriter, function);
        rewriter.notify(&Observer::atFunctionEnd, body);
        body += rewriter.scope.isPredicated ? "return " + rewriter.scope.result + ";\n" : "";
    }
    const Span span = rewriter.plan.tree.span(block);
    const std::string pragmas =
        block->body_empty() ? ""
                            : rewriter.text.pragmasIn({span.begin, rewriter.plan.tree.span(block->body_front()).begin});
    return fmt::format("{}{}\n{{\n{}{}}}\n", std::exchange(rewriter.helpers, ""), head, pragmas,
                       withTemporaries(rewriter, body));
}

}  // namespace clcheck
