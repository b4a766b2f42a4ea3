#pragma once

#include "core/results/selector.hpp"

namespace clcheck {

/// The rules that are looked for; all of them unless some are removed.
struct CheckSet {
    std::array<bool, ruleTable.size()> isLeftOut{};

    static CheckSet none();

    /// For a kind, whether any of its rules is in the set.
    [[nodiscard]] bool has(const Selector& selector) const;
    [[nodiscard]] bool covers(const Finding& finding) const;
    void add(const Selector& selector);
    void remove(const Selector& selector);
    /// The fewest names that list the set: a kind stands for all of its rules.
    [[nodiscard]] std::vector<Selector> members() const;
    [[nodiscard]] CheckSet complement() const;
    bool operator==(const CheckSet&) const = default;
};

/// Reads the value of --checks: "race,overflow" is only those, "-race" is all but that one. Throws Error.
/// The kinds that say a kernel did not run, or ran unchecked, are always in the set.
CheckSet parseChecks(std::string_view list);
/// What parseChecks takes for this set.
std::string formatChecks(const CheckSet& checks);

}  // namespace clcheck
