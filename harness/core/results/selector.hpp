#pragma once

#include "core/results/finding.hpp"

namespace clcheck {

/// How users name findings: by a kind, or by one of its rules.
struct Selector {
    Kind kind = Kind::Mismatch;
    std::optional<Rule> rule;

    Selector() = default;
    Selector(Kind whole) : kind(whole) {}
    Selector(Rule one) : kind(infoOf(one).kind), rule(one) {}

    /// The narrowest that matches it.
    static Selector of(const Finding& finding) { return finding.rule ? Selector(*finding.rule) : finding.kind; }

    [[nodiscard]] bool matches(const Finding& finding) const {
        return finding.kind == kind && (!rule || finding.rule == rule);
    }
    bool operator==(const Selector&) const = default;
};

std::string nameOf(const Selector& selector);
std::optional<Selector> parseSelector(std::string_view name);
/// Says that the name is unknown, and what would be known.
std::string whyNoSelector(std::string_view name);

}  // namespace clcheck
