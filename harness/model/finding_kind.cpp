#include "model/finding_kind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "support/error.hpp"

namespace clcheck {

std::string_view nameOf(Kind kind) {
    return kindNames[static_cast<std::size_t>(kind)];
}

std::optional<Kind> parseKind(std::string_view name) {
    const auto* found = std::find(kindNames.begin(), kindNames.end(), name);
    if (found == kindNames.end()) {
        return std::nullopt;
    }
    return static_cast<Kind>(found - kindNames.begin());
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
            checks = removes ? CheckSet{} : CheckSet{0};
        }
        if (word == "all") {
            checks = CheckSet{};
        } else if (const auto kind = parseKind(name)) {
            removes ? checks->remove(*kind) : checks->add(*kind);
        } else {
            throw Error(
                fmt::format("--checks: no kind is called '{}'; the kinds are {}", name, fmt::join(kindNames, ", ")));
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

}  // namespace clcheck
