#include "core/results/finding_kind.hpp"

#include <algorithm>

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

}  // namespace clcheck
