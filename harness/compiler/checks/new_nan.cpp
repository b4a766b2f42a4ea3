#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

/// The built-ins that give NaN for some finite arguments.
constexpr std::array<std::string_view, 19> partialFunctions{
    "sqrt",  "rsqrt", "log",    "log2",   "log10", "log1p",  "pow",    "powr",      "acos", "asin",
    "acosh", "atanh", "acospi", "asinpi", "fmod",  "tgamma", "divide", "remainder", "rootn"};

void requireNoNewNan(Rewriter& rewriter, Operation& computed, const std::string& operation) {
    const ElementType element = rewriter.elementType(computed.type).value_or(ElementType{});
    computed.holdResult(rewriter);
    const std::string& result = computed.result;
    const Site site{
        .rule = Rule::NewNan, .operation = operation, .operandType = element.name(), .limit = computed.operands.size()};
    const std::string scalar(nameOf(element.scalar));
    std::vector<std::string> lanes;
    for (const std::string& lane : laneSuffixes(element)) {
        std::string condition = fmt::format("{0}{1} == {0}{1}", result, lane);
        std::vector<std::string> values;
        for (const Operand& operand : computed.operands) {
            const std::string own =
                fmt::format("(({}){}{})", scalar, operand.text, operand.type->isVectorType() ? lane : "");
            condition += " || !" + rewriter.callBuiltin("isfinite", "int", scalar, own);
            values.push_back(bitsOf(own, element.scalar));
        }
        lanes.push_back(rewriter.require(condition, site, computed.at, values));
    }
    const std::string mask =
        ElementType{element.scalar == Scalar::Double ? Scalar::Long
                                                     : (element.scalar == Scalar::Float ? Scalar::Int : Scalar::Short),
                    element.lanes}
            .name();
    const std::string anyNan =
        element.lanes == 1 ? "" : rewriter.callBuiltin("any", "int", mask, result + " != " + result);
    computed.steps.add(onlyIf(anyNan, allOf(lanes)));
}

class NewNanCheck : public Observer {
public:
    using Observer::Observer;

    void beforeArithmetic(Arithmetic& arithmetic) override {
        if (mayGiveNan(arithmetic)) {
            arithmetic.holdOperands(rewriter);
        }
    }

    void afterArithmetic(Arithmetic& arithmetic) override {
        if (mayGiveNan(arithmetic)) {
            requireNoNewNan(rewriter, arithmetic, "/");
        }
    }

    void beforeBuiltin(BuiltinCall& call) override {
        if (mayGiveNan(call)) {
            call.holdOperands(rewriter);
        }
    }

    void afterBuiltin(BuiltinCall& call) override {
        if (mayGiveNan(call)) {
            requireNoNewNan(rewriter, call, call.builtin.name);
        }
    }

private:
    [[nodiscard]] bool mayGiveNan(const Arithmetic& arithmetic) const {
        if (!rewriter.checks(Rule::NewNan) || arithmetic.operation != clang::BO_Div ||
            !arithmetic.type->hasFloatingRepresentation()) {
            return false;
        }
        const auto isNeverZero = [&](const clang::Expr* operand) {
            llvm::APFloat value(0.0);
            return operand->EvaluateAsFloat(value, rewriter.context) && !value.isZero();
        };
        const auto* written = dyn_cast<clang::BinaryOperator>(arithmetic.at);
        return written == nullptr || !(isNeverZero(written->getRHS()) || isNeverZero(written->getLHS()));
    }

    [[nodiscard]] bool mayGiveNan(const BuiltinCall& call) const {
        const std::string& name = call.builtin.name;
        const bool hasPrefix = name.starts_with("native_") || name.starts_with("half_");
        const std::string stem = hasPrefix ? name.substr(name.find('_') + 1) : name;
        return rewriter.checks(Rule::NewNan) && std::ranges::find(partialFunctions, stem) != partialFunctions.end();
    }
};

}  // namespace

std::unique_ptr<Observer> checkNewNan(Rewriter& rewriter) {
    return std::make_unique<NewNanCheck>(rewriter);
}

}  // namespace clcheck
