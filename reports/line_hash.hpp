#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

/// For each line, the `primaryLocationLineHash` by which GitHub follows an alert through edits of its file.
std::vector<std::string> lineHashesOf(std::string_view text);

}  // namespace clcheck
