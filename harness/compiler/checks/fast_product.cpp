#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

/// Some devices give `mul24` and `mad24` only the low 24 bits of each factor, and others all 32.
class FastProductCheck : public Observer {
public:
    using Observer::Observer;

    void beforeBuiltin(BuiltinCall& call) override {
        const auto type = rewriter.elementType(call.type);
        if ((call.builtin.name != "mul24" && call.builtin.name != "mad24") || !type ||
            !rewriter.checks(Rule::FastProduct)) {
            return;
        }
        const bool isSigned = isSignedInteger(type->scalar);
        const Interval fitting = isSigned ? Interval{-(1 << 23), (1 << 23) - 1} : Interval{0, (1 << 24) - 1};
        if (call.operands[0].range.within(fitting) && call.operands[1].range.within(fitting)) {
            return;
        }
        call.holdOperands(rewriter);
        const Site site{.rule = Rule::FastProduct, .operation = call.builtin.name, .operandType = type->name()};
        const auto low24 = [&](const std::string& value) {
            return fmt::format("(uint)(({})((uint){} << 8) >> 8)", nameOf(type->scalar), value);
        };
        std::vector<std::string> lanes;
        for (const std::string& suffix : laneSuffixes(*type)) {
            const std::string left = call.operands[0].text + suffix;
            const std::string right = call.operands[1].text + suffix;
            // Where both ways agree, as with a factor of 0, nothing depends on the device.
            const std::string agree =
                fmt::format("{} * {} == (uint){} * (uint){}", low24(left), low24(right), left, right);
            lanes.push_back(rewriter.require(agree, site, call.at, {left, right, std::to_string(lanes.size())}));
        }
        call.steps.add("(void)(" + allOf(lanes) + ")");
    }
};

}  // namespace

std::unique_ptr<Observer> checkFastProduct(Rewriter& rewriter) {
    return std::make_unique<FastProductCheck>(rewriter);
}

}  // namespace clcheck
