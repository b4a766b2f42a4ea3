#include "instrument/checks/arithmetic_checks.hpp"
#include "instrument/rewrite/expressions.hpp"

namespace clcheck {
namespace {

std::optional<std::string> checkOperation(Rewriter& rewriter, const Arithmetic& arithmetic, const std::string& symbol) {
    const auto type = rewriter.elementType(arithmetic.type);
    const std::map<clang::BinaryOperatorKind, const char*> names{
        {clang::BO_Add, "add"}, {clang::BO_Sub, "sub"}, {clang::BO_Mul, "mul"}};
    if (!rewriter.checks(Kind::Overflow) || !type || !isSignedInteger(type->scalar) ||
        !names.contains(arithmetic.operation) ||
        exactResult(arithmetic.operation, arithmetic.left.range, arithmetic.right.range, 64)
            .within(rangeOf(type->scalar))) {
        return std::nullopt;
    }
    const std::string name = type->name();
    const std::string twin = withSign(*type, false).name();
    rewriter.define(type->lanes == 1
                        ? fmt::format("CLC_SCALAR_OVERFLOW({}, {})", name, twin)
                        : fmt::format("CLC_VECTOR_OVERFLOW({}, {}, {})", name, twin, nameOf(type->scalar)));
    const unsigned site = rewriter.addSite(
        {.rule = Rule::Overflow, .operation = symbol, .type = name, .operandType = name}, arithmetic.at);
    return fmt::format("clc_{}_{}(clc, {}, {}, {})", names.at(arithmetic.operation), name, site, arithmetic.left.text,
                       arithmetic.right.text);
}

}  // namespace

ElementType withSign(ElementType type, bool isSigned) {
    // Each signed type comes just before its unsigned twin.
    type.scalar = static_cast<Scalar>((static_cast<int>(type.scalar) & ~1) | (isSigned ? 0 : 1));
    return type;
}

std::vector<std::string> laneSuffixes(ElementType type) {
    std::vector<std::string> suffixes;
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
        suffixes.push_back(type.lanes == 1 ? "" : fmt::format(".s{:x}", lane));
    }
    return suffixes;
}

std::optional<std::string> checkOverflow(Rewriter& rewriter, const Arithmetic& arithmetic) {
    return checkOperation(rewriter, arithmetic, arithmetic.symbol());
}

std::string checkNegation(Rewriter& rewriter, const clang::UnaryOperator* negation) {
    const clang::QualType type = negation->getType();
    const Operand operand = rewriteOperand(rewriter, negation->getSubExpr());
    const Arithmetic fromZero{clang::BO_Sub, {rewriter.zero(type), type, {0, 0}}, operand, type, negation};
    return checkOperation(rewriter, fromZero, "negation").value_or("- " + operand.text);
}

/// mul24 and mad24 on signed values overflow as * and + do.
std::optional<std::string> checkFastProduct(Rewriter& rewriter, const clang::CallExpr* call, const std::string& name) {
    const clang::QualType type = call->getType();
    if ((name != "mul24" && name != "mad24") || !type->hasSignedIntegerRepresentation() ||
        !rewriter.checks(Kind::Overflow)) {
        return std::nullopt;
    }
    Steps steps;
    const Operand left = holdOperand(rewriter, steps, call->getArg(0));
    const Operand right = holdOperand(rewriter, steps, call->getArg(1));
    const Arithmetic product{clang::BO_Mul, left, right, type, call};
    Operand result{fmt::format("mul24(({0})({1}), ({0})({2}))", rewriter.typeName(type), left.text, right.text), type,
                   exactResult(clang::BO_Mul, left.range, right.range, 32)};
    if (const auto checked = checkOverflow(rewriter, product)) {
        steps.add(*checked);
        result.range = rewriter.ranges.ofType(type);
    }
    if (name == "mad24") {
        const Operand addend = holdOperand(rewriter, steps, call->getArg(2));
        result.text = "(" + rewriteArithmetic(rewriter, clang::BO_Add, result, addend, type, call) + ")";
    }
    return steps.then(result.text);
}

}  // namespace clcheck
