#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/finding_kind.hpp"

namespace clcheck {

enum class Severity { Error, Warning };

/// One way to go wrong. A kind has one or more.
enum class Rule {
#define CLCHECK_RULE(name, ...) name,
#include "core/results/rules.inc"
};

struct RuleInfo {
    Rule rule;
    Kind kind;
    std::string_view name;  ///< Within the kind.
    Severity severity;
    std::string_view summary;
    std::string_view help;
};

inline constexpr auto ruleTable = std::to_array<RuleInfo>({
#define CLCHECK_RULE(rule, kind, name, severity, summary, help) \
    {Rule::rule, Kind::kind, name, Severity::severity, summary, help},
#include "core/results/rules.inc"
});

constexpr const RuleInfo& infoOf(Rule rule) {
    return ruleTable[static_cast<std::size_t>(rule)];
}

/// Such as "suspicious/shift-count".
std::string idOf(Rule rule);
std::optional<Rule> parseRule(std::string_view id);
std::vector<Rule> rulesOf(Kind kind);

}  // namespace clcheck
