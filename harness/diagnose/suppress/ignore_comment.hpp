#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/results/check_set.hpp"

namespace clcheck {

struct IgnoreComment {
    CheckSet kinds;
    std::string unknownKind;  ///< A word that stands where a kind belongs.
};

/// The `clcheck: ignore` comments on the line, and the `clcheck: ignore-next-line` ones above it.
std::vector<IgnoreComment> ignoreCommentsFor(std::string_view source, unsigned line);

}  // namespace clcheck
