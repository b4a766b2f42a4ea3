#pragma once

#include <set>

#include "tools/explore/search_space.hpp"
#include "tools/explore/trial.hpp"

namespace clcheck {

/// Shares a search's time between cheap inputs, and those that are large or need a build. It counts in steps, which are
/// lines that ran, and never looks at the clock, so that a seed gives one order on every machine.
class Ration {
public:
    explicit Ration(const SearchSpace& space) : space_(space) {}

    /// An estimate, with the build if it needs one.
    [[nodiscard]] double priceOf(const Variant& variant) const;
    [[nodiscard]] bool isCheap(double price) const { return price <= cheap_; }
    /// Whether the cheap inputs have had their share.
    [[nodiscard]] bool affords(double price) const { return price <= credit_; }
    /// Whether it is worth running at all.
    [[nodiscard]] bool admits(const Variant& variant, double price) const;
    /// Many times what a launch at this price takes.
    [[nodiscard]] static double secondsFor(double price);

    /// The first input sets what is cheap. Gives its steps.
    double charge(const Variant& variant, const TrialOutcome& outcome);
    /// After an input at this price has proved too slow.
    void lowerCeiling(double price) { ceiling_ = std::min(ceiling_, price / 4); }

private:
    [[nodiscard]] double sizeOf(const Variant& variant) const;

    /// About a millisecond, which is also what any input costs.
    static constexpr double stepsOfAnyInput = 5e4;
    static constexpr double stepsOfBuild = 100 * stepsOfAnyInput;

    const SearchSpace& space_;
    std::set<std::string> builds_;
    double cheap_ = 0;
    double ceiling_ = 2e8;
    double credit_ = 2 * stepsOfBuild;
    double largestSize_ = 0;
    double stepsPerSize_ = 1;  ///< Among the largest inputs.
};

}  // namespace clcheck
