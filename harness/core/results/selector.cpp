#include "core/results/selector.hpp"

#include <fmt/format.h>

#include "core/support/nearest_name.hpp"

namespace clcheck {

std::string nameOf(const Selector& selector) {
    return selector.rule ? idOf(*selector.rule) : std::string(nameOf(selector.kind));
}

std::optional<Selector> parseSelector(std::string_view name) {
    if (const auto kind = parseKind(name)) {
        return *kind;
    }
    return parseRule(name);
}

std::string whyNoSelector(std::string_view name) {
    const auto kind = parseKind(name.substr(0, name.find('/')));
    if (!kind) {
        return fmt::format("no kind is called '{}'; {}", name, suggestName(name, {kindNames.begin(), kindNames.end()}));
    }
    std::vector<std::string> ids;
    for (const Rule rule : rulesOf(*kind)) {
        ids.push_back(idOf(rule));
    }
    return fmt::format("no rule is called '{}'; {}", name, suggestName(name, ids));
}

}  // namespace clcheck
