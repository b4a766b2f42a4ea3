#pragma once

#include <set>

#include "core/protocol/index_formula.hpp"
#include "diagnose/faults/launch_sizes.hpp"

namespace clcheck {

/// One summand of an index: a part that varies within the launch, times its stride.
struct IndexTerm {
    /// Among `scalars`, a size that is neither a constant nor a parameter.
    static constexpr int otherSize = -1;

    IndexFormula varying;  ///< Such as an id with its guard, or a loop's counter. Empty in a constant term.
    double stride = 1;
    double constant = 1;         ///< The part of the stride that is left without the next.
    std::multiset<int> scalars;  ///< The parameters that are factors of the stride.
};

/// The formula multiplied out, without its constant terms. Empty where it cannot be evaluated.
std::vector<IndexTerm> termsOf(const IndexFormula& formula, const LaunchSizes& launch);

/// The values of a formula's steps of one form, such as the parameters that it uses.
std::set<int> valuesOfSteps(const IndexFormula& formula, FormulaStep::Form form);

}  // namespace clcheck
