#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

/// "did you mean 'shape'?" when one of `known` is close to `given`, else "choose from: a, b, c".
std::string suggestName(std::string_view given, const std::vector<std::string>& known);

}  // namespace clcheck
