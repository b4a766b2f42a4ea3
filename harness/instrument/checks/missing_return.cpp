#include "instrument/checks/missing_return.hpp"

namespace clcheck {
namespace {

bool mayEndWithoutValue(const clang::FunctionDecl* function) {
    const auto* body = cast<clang::CompoundStmt>(function->getBody());
    return !function->getReturnType()->isVoidType() &&
           (body->body_empty() || !isa<clang::ReturnStmt>(body->body_back()));
}

}  // namespace

std::string endWithoutReturn(Rewriter& rewriter) {
    const clang::FunctionDecl* function = rewriter.scope.function;
    if (!mayEndWithoutValue(function)) {
        return {};
    }
    const clang::QualType type = function->getReturnType();
    std::string text = fmt::format("clc->gave_no_result = {};\n", rewriter.numberFor(function->getBody(), -1));
    if (type->isPointerType()) {
        text += fmt::format("clc->result_object = {};\nclc->result_offset = 0;\n", nullObject);
    }
    return rewriter.scope.isPredicated
               ? fmt::format("if (!clc_off) {{\n{}{} = {};\n}}\n", text, rewriter.scope.result, rewriter.zero(type))
               : fmt::format("{}return {};\n", text, rewriter.zero(type));
}

std::string checkReturned(Rewriter& rewriter, const clang::CallExpr* call, const std::string& text) {
    const clang::FunctionDecl* callee = calledDefinition(call);
    if (!rewriter.checks(Kind::Uninitialized) || !mayEndWithoutValue(callee) || !rewriter.code.isValueUsed(call)) {
        return text;
    }
    Steps steps;
    steps.add("clc->gave_no_result = 0");
    const std::string value = rewriter.hold(steps, call->getType(), text);
    steps.add(rewriter.require(fmt::format("clc->gave_no_result != {}", rewriter.numberFor(callee->getBody(), -1)),
                               {.rule = Rule::MissingReturn, .operation = callee->getNameAsString()}, call));
    return steps.then(value);
}

}  // namespace clcheck
