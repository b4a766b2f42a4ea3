#include "compiler/checks/sites.hpp"
#include "compiler/observe/conditions.hpp"
#include "compiler/observe/observers.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

/// Logs what the watched work-items compare, from which `explore` learns the values that a kernel looks for.
class ComparisonLogger : public Observer {
public:
    using Observer::Observer;

    void beforeArithmetic(Arithmetic& arithmetic) override {
        const auto type = rewriter.elementType(arithmetic.left().type);
        const bool isEquality =
            clang::BinaryOperator::isEqualityOp(arithmetic.operation) || gathersDifference(arithmetic);
        if (!type || type != rewriter.elementType(arithmetic.right().type) ||
            !(isEquality || clang::BinaryOperator::isRelationalOp(arithmetic.operation))) {
            return;
        }
        // A constant is treated as the one case of a switch.
        const auto* binary = dyn_cast<clang::BinaryOperator>(arithmetic.at);
        const auto constantIn = [&](const clang::Expr* side) {
            return type->lanes == 1 && !isFloating(type->scalar) ? constantInteger(rewriter.context, side)
                                                                 : std::nullopt;
        };
        const auto left = binary == nullptr ? std::nullopt : constantIn(binary->getLHS());
        const auto constant = left || binary == nullptr ? left : constantIn(binary->getRHS());
        ComparisonSite described{.type = type->scalar, .isEquality = isEquality};
        described.cases.assign(constant ? 1 : 0, constant ? constant->extOrTrunc(64).getZExtValue() : 0);
        const auto site = siteOf(arithmetic.at, std::move(described));
        if (!site) {
            return;
        }
        const std::string name = type->name();
        for (Operand& operand : arithmetic.operands) {
            // A scalar beside a vector has the vector's type, but not yet its lanes.
            operand.text = type->lanes == 1 ? operand.text : fmt::format("(({})({}))", name, operand.text);
        }
        arithmetic.holdOperands(rewriter);
        for (const std::string& lane : laneSuffixes(*type)) {
            arithmetic.steps.add(
                log(*site, arithmetic.operands[left ? 1 : 0].text + lane, arithmetic.right().text + lane));
        }
    }

    void onValue(const clang::Expr* value, std::string& text) override {
        const auto type = rewriter.elementType(value->getType());
        if (!type || isFloating(type->scalar) || type->lanes != 1 || !isCondition(rewriter.code, value)) {
            return;
        }
        const auto* selection = dyn_cast<clang::SwitchStmt>(rewriter.code.user(value));
        if (selection == nullptr && value->isKnownToHaveBooleanValue()) {
            return;
        }
        if (const auto site = siteOf(value, {.type = type->scalar, .isEquality = true, .cases = casesOf(selection)})) {
            Steps steps;
            const std::string held = rewriter.hold(steps, value->getType(), text);
            steps.add(log(*site, held, "0"));
            text = steps.then(held);
        }
    }

    void setUp(KernelEntry& entry) override {
        if (!sites().empty()) {
            entry.field("__global ulong *", "compared",
                        fmt::format("clc_own_comparisons({} + {} * CLC_COUNT_STRIPES, {})",
                                    entry.parameter(KernelEntry::Role::Observations, "__global ulong *"),
                                    rewriter.result.coverage.marks, sites().size()));
        }
    }

    void addRuntime(std::string& text) const override { text += sites().empty() ? "" : embedded::comparisonsRuntime; }

private:
    /// Bounds the log, which is cleared and read for every launch.
    static constexpr std::size_t mostSites = 512;

    [[nodiscard]] std::vector<ComparisonSite>& sites() const { return rewriter.result.coverage.comparisons; }

    /// As in `differs |= a ^ b`.
    [[nodiscard]] bool gathersDifference(const Arithmetic& arithmetic) const {
        const auto* user = dyn_cast_or_null<clang::BinaryOperator>(rewriter.code.user(arithmetic.at));
        return arithmetic.operation == clang::BO_Xor && user != nullptr &&
               (user->getOpcode() == clang::BO_Or || user->getOpcode() == clang::BO_OrAssign);
    }

    [[nodiscard]] std::vector<std::uint64_t> casesOf(const clang::SwitchStmt* selection) const {
        std::vector<std::uint64_t> cases;
        for (const clang::SwitchCase* label = selection == nullptr ? nullptr : selection->getSwitchCaseList();
             label != nullptr; label = label->getNextSwitchCase()) {
            if (const auto* numbered = dyn_cast<clang::CaseStmt>(label)) {
                cases.push_back(
                    numbered->getLHS()->EvaluateKnownConstInt(rewriter.context).extOrTrunc(64).getZExtValue());
            }
        }
        return cases;
    }

    std::optional<std::size_t> siteOf(const clang::Expr* node, ComparisonSite site) {
        if (!numbers_.contains(node) && sites().size() < mostSites) {
            site.location = rewriter.plan.tree.locate(node);
            numbers_[node] = sites().size();
            sites().push_back(std::move(site));
        }
        return numbers_.contains(node) ? std::optional(numbers_.at(node)) : std::nullopt;
    }

    [[nodiscard]] std::string log(std::size_t site, const std::string& left, const std::string& right) const {
        const Scalar type = sites()[site].type;
        const auto bits = fmt::runtime(type == Scalar::Double ? "as_ulong((double)({}))"
                                       : isFloating(type)     ? "as_uint((float)({}))"
                                                              : "(ulong)({})");
        return fmt::format("clc_compared(clc->compared, {}, {}, {})", site, fmt::format(bits, left),
                           fmt::format(bits, right));
    }

    std::unordered_map<const clang::Expr*, std::size_t> numbers_;
};

}  // namespace

std::unique_ptr<Observer> logComparisons(Rewriter& rewriter) {
    const bool isWanted = rewriter.plan.request.specialization.observation == Observation::Comparisons;
    return isWanted ? std::make_unique<ComparisonLogger>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
