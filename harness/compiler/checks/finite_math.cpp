#include "compiler/checks/finite_math.hpp"

#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"
#include "core/support/build_options.hpp"

namespace clcheck {
namespace {

/// The built-ins that most often leave the finite numbers. Sums and products are too many to test.
constexpr std::array<std::string_view, 19> unboundedFunctions{
    "sqrt", "rsqrt", "log",  "log2", "log10", "log1p", "pow",  "powr",   "pown", "exp",
    "exp2", "exp10", "acos", "asin", "acosh", "atanh", "fmod", "divide", "recip"};
constexpr std::array<std::string_view, 4> classifyingFunctions{"isnan", "isinf", "isfinite", "isnormal"};

class FiniteMathCheck : public Observer {
public:
    using Observer::Observer;

    void afterArithmetic(Arithmetic& arithmetic) override {
        if (arithmetic.operation == clang::BO_Div && applies(arithmetic.type)) {
            arithmetic.holdResult(rewriter);
            requireFinite(arithmetic, {arithmetic.result, arithmetic.type}, "this division gives");
        }
    }

    void beforeBuiltin(BuiltinCall& call) override {
        if (std::ranges::count(classifyingFunctions, call.builtin.name) != 0 && applies(call.operands.front().type)) {
            call.holdOperands(rewriter);
            requireFinite(call, call.operands.front(), fmt::format("`{}` is asked about", call.builtin.name));
        }
    }

    void afterBuiltin(BuiltinCall& call) override {
        const std::string& name = call.builtin.name;
        if (std::ranges::count(unboundedFunctions, name.substr(name.find('_') + 1)) != 0 && applies(call.type)) {
            call.holdResult(rewriter);
            requireFinite(call, {call.result, call.type}, fmt::format("`{}` gives", name));
        }
    }

private:
    [[nodiscard]] bool applies(clang::QualType type) const {
        const Scalar scalar = rewriter.elementType(type).value_or(ElementType{}).scalar;
        return !option_.empty() && rewriter.checks(Rule::NotFinite) &&
               (scalar == Scalar::Float || scalar == Scalar::Double);
    }

    void requireFinite(Operation& operation, const Operand& value, const std::string& action) {
        if (!rewriter.isOpen(Rule::NotFinite, operation.at)) {
            return;
        }
        const ElementType element = rewriter.elementType(value.type).value_or(ElementType{});
        const bool isDouble = element.scalar == Scalar::Double;
        const Site site{.rule = Rule::NotFinite,
                        .operation = action,
                        .operandType = std::string(nameOf(element.scalar)),
                        .text = option_};
        std::vector<std::string> lanes;
        for (const std::string& lane : laneSuffixes(element)) {
            const std::string type = isDouble ? "ulong" : "uint";
            const std::string bits =
                rewriter.hold(operation.steps, type, hiddenBitsOf(rewriter, value.text + lane, element.scalar));
            lanes.push_back(
                rewriter.require(fmt::format("~{} & {}", bits, isDouble ? "0x7ff0000000000000UL" : "0x7f800000u"), site,
                                 operation.at, {bits}));
        }
        operation.steps.add(allOf(lanes));
    }

    std::string option_ = finiteMathOption(rewriter.plan.request.source);
};

}  // namespace

std::string finiteMathOption(const ProgramSource& source) {
    for (const SourceUnit& unit : source) {
        for (const BuildOption& option : splitBuildOptions(unit.options)) {
            if (option.flag == "-cl-finite-math-only" || option.flag == "-cl-fast-relaxed-math") {
                return option.flag;
            }
        }
    }
    return {};
}

std::string hiddenBitsOf(Rewriter& rewriter, const std::string& value, Scalar type) {
    const char* bitsType = type == Scalar::Double ? "ulong" : "uint";
    const char* hiding = rewriter.plan.request.device.quirks.has(Quirk::DropsTestOfVolatileCopy)
                             ? R"({0} copy = bits; __asm("" : "+r"(copy));)"
                             : "volatile {0} copy = bits;";
    rewriter.define(fmt::format(
        fmt::runtime("CLC_INLINE {0} clc_hidden_{0}({0} bits) {{ " + std::string(hiding) + " return copy; }}"),
        bitsType));
    return fmt::format("clc_hidden_{}({})", bitsType, bitsOf(value, type));
}

std::unique_ptr<Observer> checkFiniteMath(Rewriter& rewriter) {
    return std::make_unique<FiniteMathCheck>(rewriter);
}

}  // namespace clcheck
