// The arguments for which the specification leaves a built-in's result undefined.

#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

class BuiltinArgumentCheck : public Observer {
public:
    using Observer::Observer;

    void beforeBuiltin(BuiltinCall& call) override {
        if (!rewriter.checks(Rule::UndefinedArguments)) {
            return;
        }
        if (call.builtin.name == "clamp") {
            requireOrder(call, 1, true);
        } else if (call.builtin.name == "smoothstep") {
            requireOrder(call, 0, false);
        } else if (call.builtin.name.starts_with("bitfield_")) {
            requireFieldInside(call);
        }
    }

private:
    [[nodiscard]] bool isInOrder(const BuiltinCall& call, unsigned first, bool mayBeEqual) const {
        if (call.operands[first].type->hasIntegerRepresentation()) {
            return call.operands[first].range.high <= call.operands[first + 1].range.low;
        }
        const auto* written = cast<clang::CallExpr>(call.at);
        llvm::APFloat low(0.0);
        llvm::APFloat high(0.0);
        return written->getArg(first)->EvaluateAsFloat(low, rewriter.context) &&
               written->getArg(first + 1)->EvaluateAsFloat(high, rewriter.context) &&
               (mayBeEqual ? low <= high : low < high);
    }

    /// Of one argument and the next.
    void requireOrder(BuiltinCall& call, unsigned first, bool mayBeEqual) {
        const auto type = rewriter.elementType(call.operands[first].type);
        if (!type || isInOrder(call, first, mayBeEqual)) {
            return;
        }
        call.holdOperands(rewriter);
        const Site site{.rule = Rule::UndefinedArguments, .operation = call.builtin.name, .operandType = type->name()};
        const auto recorded = [&](const std::string& value) {
            return isFloating(type->scalar) ? bitsOf(value, type->scalar) : value;
        };
        std::vector<std::string> lanes;
        for (const std::string& lane : laneSuffixes(*type)) {
            const std::string low = call.operands[first].text + lane;
            const std::string high = call.operands[first + 1].text + lane;
            lanes.push_back(rewriter.require(fmt::format("!({} {} {})", low, mayBeEqual ? ">" : ">=", high), site,
                                             call.at, {recorded(low), recorded(high), std::to_string(lanes.size())}));
        }
        call.steps.add("(void)(" + allOf(lanes) + ")");
    }

    void requireFieldInside(BuiltinCall& call) {
        const auto type = rewriter.elementType(call.type);
        if (!type || call.operands.size() < 3) {
            return;
        }
        const Operand& offset = call.operands[call.operands.size() - 2];
        const Operand& count = call.operands.back();
        const std::uint64_t bits = 8 * sizeOf(type->scalar);
        if (offset.range.high + count.range.high > static_cast<Wide>(bits)) {
            call.holdOperands(rewriter);
            const Site site{
                .rule = Rule::UndefinedArguments, .operation = call.builtin.name, .operandType = "uint", .limit = bits};
            call.steps.add(rewriter.require(fmt::format("(ulong){} + {} <= {}", offset.text, count.text, bits), site,
                                            call.at, {offset.text, count.text}));
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkBuiltinArguments(Rewriter& rewriter) {
    return std::make_unique<BuiltinArgumentCheck>(rewriter);
}

}  // namespace clcheck
