#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

class ShiftCountCheck : public Observer {
public:
    using Observer::Observer;

    void beforeArithmetic(Arithmetic& arithmetic) override {
        const auto type = rewriter.elementType(arithmetic.type);
        const auto countType = rewriter.elementType(arithmetic.right().type);
        if (!rewriter.checks(Rule::ShiftCount) || !clang::BinaryOperator::isShiftOp(arithmetic.operation) || !type ||
            !countType) {
            return;
        }
        const std::size_t bits = 8 * sizeOf(type->scalar);
        if (arithmetic.right().range.within({0, Wide{bits} - 1})) {
            return;
        }
        arithmetic.holdOperands(rewriter);
        const std::string& count = arithmetic.right().text;
        const Site site{.rule = Rule::ShiftCount,
                        .operation = arithmetic.symbol(),
                        .type = type->name(),
                        .operandType = countType->name(),
                        .limit = bits};
        std::vector<std::string> lanes;
        for (const std::string& lane : laneSuffixes(*countType)) {
            lanes.push_back(rewriter.require(fmt::format("(ulong){}{} < {}", count, lane, bits), site, arithmetic.at,
                                             {count + lane}));
        }
        arithmetic.steps.add(allOf(lanes));
    }
};

}  // namespace

std::unique_ptr<Observer> checkShiftCount(Rewriter& rewriter) {
    return std::make_unique<ShiftCountCheck>(rewriter);
}

}  // namespace clcheck
