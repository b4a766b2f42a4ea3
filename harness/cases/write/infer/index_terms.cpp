#include "cases/write/infer/index_terms.hpp"

#include <algorithm>
#include <span>

#include "diagnose/advice/formula_reach.hpp"

namespace clcheck {
namespace {

using StepForm = FormulaStep::Form;
using IndexTerms = std::vector<IndexTerm>;

bool varies(const IndexFormula& formula) {
    return std::ranges::any_of(std::array{StepForm::GlobalId, StepForm::LocalId, StepForm::GroupId, StepForm::Counter},
                               [&](StepForm form) { return usesStep(formula, form); });
}

struct Subformula {
    IndexFormula steps;
    IndexTerms terms;
};

IndexTerms productOfTerms(const IndexTerms& left, const IndexTerms& right) {
    IndexTerms product;
    for (const IndexTerm& one : left) {
        for (const IndexTerm& other : right) {
            IndexTerm& term = product.emplace_back(one.varying.empty() ? other : one);
            const IndexTerm& factor = one.varying.empty() ? one : other;
            term.stride *= factor.stride;
            term.constant *= factor.constant;
            term.scalars.insert(factor.scalars.begin(), factor.scalars.end());
        }
    }
    return product;
}

/// For a formula that is not taken apart.
IndexTerm wholeTerm(const IndexFormula& formula, const LaunchSizes& launch) {
    if (varies(formula)) {
        return {formula};
    }
    const auto value = static_cast<double>(reachOf(formula, launch).value_or(Reach{}).highest);
    const FormulaStep& first = formula.front();
    if (formula.size() == 1 && (first.form == StepForm::Constant || first.form == StepForm::LocalSize)) {
        return {{}, value, value};
    }
    const bool isParameter = formula.size() == 1 && first.form == StepForm::Parameter;
    return {{}, value, 1, {isParameter ? static_cast<int>(first.value) : IndexTerm::otherSize}};
}

IndexTerms termsAfter(const IndexFormula& whole, std::span<const Subformula> operands, const LaunchSizes& launch) {
    constexpr std::size_t mostTerms = 64;
    const StepForm form = whole.back().form;
    if (form == StepForm::Add || form == StepForm::Subtract) {
        const double sign = form == StepForm::Add ? 1 : -1;
        IndexTerms sum = productOfTerms(operands[1].terms, {{{}, sign, sign}});
        sum.insert(sum.end(), operands[0].terms.begin(), operands[0].terms.end());
        return sum;
    }
    if (form == StepForm::Multiply && !(varies(operands[0].steps) && varies(operands[1].steps)) &&
        operands[0].terms.size() * operands[1].terms.size() <= mostTerms) {
        return productOfTerms(operands[0].terms, operands[1].terms);
    }
    return {wholeTerm(whole, launch)};
}

}  // namespace

std::vector<IndexTerm> termsOf(const IndexFormula& formula, const LaunchSizes& launch) {
    if (!reachOf(formula, launch)) {
        return {};
    }
    std::vector<Subformula> stack;
    for (const FormulaStep& step : formula) {
        const std::size_t count =
            step.form < StepForm::Add ? 0 : 2 + static_cast<std::size_t>(step.form == StepForm::Counter);
        const auto operands = std::span(stack).last(count);
        Subformula result;
        for (const Subformula& operand : operands) {
            result.steps.insert(result.steps.end(), operand.steps.begin(), operand.steps.end());
        }
        result.steps.push_back(step);
        result.terms = termsAfter(result.steps, operands, launch);
        stack.resize(stack.size() - count);
        stack.push_back(std::move(result));
    }
    std::erase_if(stack.front().terms, [](const IndexTerm& term) { return term.varying.empty() || term.stride == 0; });
    return stack.front().terms;
}

std::set<int> valuesOfSteps(const IndexFormula& formula, FormulaStep::Form form) {
    std::set<int> values;
    for (const FormulaStep& step : formula) {
        if (step.form == form) {
            values.insert(static_cast<int>(step.value));
        }
    }
    return values;
}

}  // namespace clcheck
