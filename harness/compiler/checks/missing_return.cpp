#include "compiler/checks/checks.hpp"

namespace clcheck {
namespace {

bool mayEndWithoutValue(const clang::FunctionDecl* function) {
    const auto* body = cast<clang::CompoundStmt>(function->getBody());
    return !function->getReturnType()->isVoidType() &&
           (body->body_empty() || !isa<clang::ReturnStmt>(body->body_back()));
}

class MissingReturnCheck : public Observer {
public:
    using Observer::Observer;

    void atFunctionEnd(std::string& body) override {
        const clang::FunctionDecl* function = rewriter.scope.function;
        if (!mayEndWithoutValue(function)) {
            return;
        }
        const clang::QualType type = function->getReturnType();
        std::string text = fmt::format("clc->gave_no_result = {};\n", rewriter.numberFor(function->getBody(), -1));
        if (type->isPointerType()) {
            text += fmt::format("clc->result_object = {};\nclc->result_offset = 0;\n", nullObject);
        }
        body += rewriter.scope.isPredicated ? fmt::format("if (!clc_off) {{\n{}{} = {};\n}}\n", text,
                                                          rewriter.scope.result, rewriter.zero(type))
                                            : fmt::format("{}return {};\n", text, rewriter.zero(type));
    }

    void onUserCall(UserCall& rewritten) override {
        const clang::CallExpr* call = rewritten.call;
        const clang::FunctionDecl* callee = calledDefinition(call);
        if (!rewriter.checks(Rule::MissingReturn) || !mayEndWithoutValue(callee) || !rewriter.code.isValueUsed(call)) {
            return;
        }
        Steps steps;
        steps.add("clc->gave_no_result = 0");
        const std::string value = rewriter.hold(steps, call->getType(), rewritten.text);
        steps.add(rewriter.require(fmt::format("clc->gave_no_result != {}", rewriter.numberFor(callee->getBody(), -1)),
                                   {.rule = Rule::MissingReturn, .operation = callee->getNameAsString()}, call));
        rewritten.text = steps.then(value);
    }
};

}  // namespace

std::unique_ptr<Observer> checkMissingReturn(Rewriter& rewriter) {
    return std::make_unique<MissingReturnCheck>(rewriter);
}

}  // namespace clcheck
