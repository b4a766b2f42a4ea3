#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

class DivisionCheck : public Observer {
public:
    using Observer::Observer;

    // It is made harmless even when it is not among the checks, since a CPU would trap.
    void beforeArithmetic(Arithmetic& arithmetic) override {
        const auto type = rewriter.elementType(arithmetic.type);
        const bool isRemainder = arithmetic.operation == clang::BO_Rem;
        if (!type || isFloating(type->scalar) || (arithmetic.operation != clang::BO_Div && !isRemainder)) {
            return;
        }
        const bool isSigned = isSignedInteger(type->scalar);
        const bool mayOverflow = isSigned && arithmetic.right().range.contains(-1) &&
                                 arithmetic.left().range.contains(intervalOf(type->scalar).low);
        if ((!arithmetic.right().range.contains(0) || !rewriter.isOpen(Rule::DivisionByZero, arithmetic.at)) &&
            (!mayOverflow || !rewriter.isOpen(Rule::Overflow, arithmetic.at))) {
            return;
        }
        const std::string name = type->name();
        const std::string function = fmt::format("{}{}", isRemainder ? "rem" : "div", mayOverflow ? "_signed" : "");
        rewriter.define(
            type->lanes == 1
                ? fmt::format("CLC_SCALAR_DIVISION({}, {}, {}, {:d})", function, arithmetic.symbol(), name, mayOverflow)
                : fmt::format("CLC_VECTOR_DIVISION({}, {}, {}, {}, {}, {:d})", function, arithmetic.symbol(), name,
                              nameOf(type->scalar), withSign(*type, true).name(), mayOverflow));
        Site site{.rule = Rule::DivisionByZero, .operation = arithmetic.symbol(), .type = name, .operandType = name};
        const unsigned zeroSite = rewriter.addSite(site, arithmetic.at);
        site.rule = Rule::Overflow;
        const unsigned overflowSite = mayOverflow ? rewriter.addSite(site, arithmetic.at) : zeroSite;
        arithmetic.form = [=](const std::vector<Operand>& operands) {
            return fmt::format("clc_{}_{}(clc, {}, {}, {}, {})", function, name, zeroSite, overflowSite,
                               operands[0].text, operands[1].text);
        };
    }
};

}  // namespace

std::unique_ptr<Observer> checkDivision(Rewriter& rewriter) {
    return std::make_unique<DivisionCheck>(rewriter);
}

}  // namespace clcheck
