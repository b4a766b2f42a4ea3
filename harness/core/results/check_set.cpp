#include "core/results/check_set.hpp"

#include <algorithm>
#include <sstream>

#include "core/support/error.hpp"

namespace clcheck {
namespace {

bool selects(const Selector& selector, const RuleInfo& info) {
    return info.kind == selector.kind && selector.rule.value_or(info.rule) == info.rule;
}

void setLeftOut(CheckSet& checks, const Selector& selector, bool isLeftOut) {
    for (const RuleInfo& info : ruleTable) {
        if (selects(selector, info)) {
            checks.isLeftOut[static_cast<std::size_t>(info.rule)] = isLeftOut;
        }
    }
}

}  // namespace

CheckSet CheckSet::none() {
    return CheckSet{}.complement();
}

bool CheckSet::has(const Selector& selector) const {
    if (selector.rule) {
        return !isLeftOut[static_cast<std::size_t>(*selector.rule)];
    }
    return std::ranges::any_of(ruleTable,
                               [&](const RuleInfo& info) { return selects(selector, info) && has(info.rule); });
}

bool CheckSet::covers(const Finding& finding) const {
    return has(Selector::of(finding));
}

void CheckSet::add(const Selector& selector) {
    setLeftOut(*this, selector, false);
}

void CheckSet::remove(const Selector& selector) {
    setLeftOut(*this, selector, true);
}

std::vector<Selector> CheckSet::members() const {
    const CheckSet leftOut = complement();
    std::vector<Selector> names;
    for (const std::string_view name : kindNames) {
        const Kind kind = *parseKind(name);
        if (!leftOut.has(kind)) {
            names.emplace_back(kind);
            continue;
        }
        std::ranges::copy_if(rulesOf(kind), std::back_inserter(names), [&](Rule rule) { return has(rule); });
    }
    return names;
}

CheckSet CheckSet::complement() const {
    CheckSet others;
    std::ranges::transform(isLeftOut, others.isLeftOut.begin(), std::logical_not());
    return others;
}

CheckSet parseChecks(std::string_view list) {
    std::string spaced(list);
    std::replace(spaced.begin(), spaced.end(), ',', ' ');
    std::istringstream words(spaced);
    std::optional<CheckSet> checks;
    for (std::string word; words >> word;) {
        const bool removes = word.starts_with('-');
        const std::string name = word.substr(removes ? 1 : 0);
        if (!checks) {
            checks = removes ? CheckSet{} : CheckSet::none();
        }
        if (word == "all") {
            checks = CheckSet{};
        } else if (const auto selector = parseSelector(name)) {
            setLeftOut(*checks, *selector, removes);
        } else {
            throw Error("--checks: " + whyNoSelector(name));
        }
    }
    if (!checks) {
        throw Error("--checks: the list is empty; name a kind, or 'all'");
    }
    for (const Kind kind : {Kind::BuildError, Kind::LaunchError, Kind::Crash, Kind::Timeout, Kind::Unchecked}) {
        checks->add(kind);
    }
    return *checks;
}

std::string formatChecks(const CheckSet& checks) {
    std::string removed;
    for (const Selector& selector : checks.complement().members()) {
        removed += (removed.empty() ? "-" : ",-") + nameOf(selector);
    }
    return removed.empty() ? "all" : removed;
}

}  // namespace clcheck
