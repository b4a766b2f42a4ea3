#include "compiler/rewrite/operation.hpp"

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

void Operation::holdOperands(Rewriter& rewriter) {
    if (std::exchange(holdsOperands, true)) {
        return;
    }
    for (Operand& operand : operands) {
        if (!operand.type->isOpenCLSpecificType()) {
            operand.text = rewriter.hold(steps, operand.type, operand.text);
        }
    }
}

void Operation::compute(Rewriter& rewriter) {
    result = form(operands);
    if (const std::string allowed = allOf(conditions); type->isVoidType()) {
        result = onlyIf(allowed, result);
    } else if (!allowed.empty()) {
        result = fmt::format("({} ? {} : {})", allowed, result, rewriter.zero(type));
    }
}

void Operation::holdResult(Rewriter& rewriter) {
    if (!std::exchange(holdsResult, true)) {
        result = rewriter.hold(steps, type, result);
    }
}

}  // namespace clcheck
