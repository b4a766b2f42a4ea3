#include "core/results/rule.hpp"

#include <fmt/core.h>

namespace clcheck {

std::string idOf(Rule rule) {
    return fmt::format("{}/{}", nameOf(infoOf(rule).kind), infoOf(rule).name);
}

std::optional<Rule> parseRule(std::string_view id) {
    const std::size_t slash = id.find('/');
    const std::optional<Kind> kind = slash == std::string_view::npos ? std::nullopt : parseKind(id.substr(0, slash));
    for (const RuleInfo& info : ruleTable) {
        if (info.kind == kind && info.name == id.substr(slash + 1)) {
            return info.rule;
        }
    }
    return std::nullopt;
}

std::vector<Rule> rulesOf(Kind kind) {
    std::vector<Rule> rules;
    for (const RuleInfo& info : ruleTable) {
        if (info.kind == kind) {
            rules.push_back(info.rule);
        }
    }
    return rules;
}

}  // namespace clcheck
