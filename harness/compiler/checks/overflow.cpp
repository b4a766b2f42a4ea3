#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/rewrite/expressions.hpp"

namespace clcheck {
namespace {

class OverflowCheck : public Observer {
public:
    using Observer::Observer;

    void beforeArithmetic(Arithmetic& arithmetic) override {
        const auto type = rewriter.elementType(arithmetic.type);
        const std::map<clang::BinaryOperatorKind, const char*> names{
            {clang::BO_Add, "add"}, {clang::BO_Sub, "sub"}, {clang::BO_Mul, "mul"}};
        if (!rewriter.checks(Rule::Overflow) || !type || !isSignedInteger(type->scalar) ||
            !names.contains(arithmetic.operation) || rewriter.scope.checkedAhead.contains(arithmetic.at) ||
            !rewriter.isOpen(Rule::Overflow, arithmetic.at) ||
            exactResult(arithmetic.operation, arithmetic.left().range, arithmetic.right().range, 64)
                .within(intervalOf(type->scalar))) {
            return;
        }
        const std::string name = type->name();
        const std::string counterpart = withSign(*type, false).name();
        rewriter.define(type->lanes == 1
                            ? fmt::format("CLC_SCALAR_OVERFLOW({}, {})", name, counterpart)
                            : fmt::format("CLC_VECTOR_OVERFLOW({}, {}, {})", name, counterpart, nameOf(type->scalar)));
        const std::string symbol = arithmetic.isNegation ? "negation" : arithmetic.symbol();
        const unsigned site = rewriter.addSite(
            {.rule = Rule::Overflow, .operation = symbol, .type = name, .operandType = name}, arithmetic.at);
        arithmetic.form = [=, stem = names.at(arithmetic.operation)](const std::vector<Operand>& operands) {
            return fmt::format("clc_{}_{}(clc, {}, {}, {})", stem, name, site, operands[0].text, operands[1].text);
        };
    }

    /// mul24 and mad24 on signed values overflow as * and + do.
    void beforeBuiltin(BuiltinCall& call) override {
        const std::string& name = call.builtin.name;
        const clang::QualType type = call.type;
        if (name == "abs" || name == "abs_diff") {
            computeWithoutOverflow(call);
        }
        if ((name != "mul24" && name != "mad24") || !type->hasSignedIntegerRepresentation() ||
            !rewriter.checks(Rule::Overflow)) {
            return;
        }
        call.holdOperands(rewriter);
        const Operand& left = call.operands[0];
        const Operand& right = call.operands[1];
        const Interval whole = rewriter.ranges.ofType(type);
        const Interval exact = exactResult(clang::BO_Mul, left.range, right.range, 32);
        const Operand product{fmt::format("mul24({}, {})", left.text, right.text), type,
                              exact.within(whole) ? exact : whole};
        call.steps.add("(void)(" + rewriteArithmetic(rewriter, clang::BO_Mul, left, right, type, call.at) + ")");
        if (name == "mad24") {
            call.steps.add("(void)(" +
                           rewriteArithmetic(rewriter, clang::BO_Add, product, call.operands[2], type, call.at) + ")");
        }
    }

private:
    /// Quirk::SignedAbs would drop the checks on what is made of the result.
    void computeWithoutOverflow(BuiltinCall& call) {
        const auto type = rewriter.elementType(call.operands[0].type);
        if (!type || !isSignedInteger(type->scalar)) {
            return;
        }
        const std::string name = type->name();
        rewriter.define(fmt::format("CLC_DIFFERENCE({}, {})", name, withSign(*type, false).name()));
        call.form = [name](const std::vector<Operand>& operands) {
            return fmt::format("clc_difference_{0}({1}, {2})", name, operands[0].text,
                               operands.size() > 1 ? operands[1].text : "(" + name + ")0");
        };
    }
};

}  // namespace

std::unique_ptr<Observer> checkOverflow(Rewriter& rewriter) {
    return std::make_unique<OverflowCheck>(rewriter);
}

}  // namespace clcheck
