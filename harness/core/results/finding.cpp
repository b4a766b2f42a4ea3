#include "core/results/finding.hpp"

namespace clcheck {

Finding findingOf(Rule rule, Location location, std::string message, std::string help) {
    const RuleInfo& info = infoOf(rule);
    return {.kind = info.kind,
            .rule = rule,
            .severity = info.severity,
            .location = std::move(location),
            .message = std::move(message),
            .help = help.empty() ? std::string(info.help) : std::move(help)};
}

}  // namespace clcheck
