#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/results/result.hpp"

namespace clcheck {

/// One page that needs no other file. `json` is resultsToJson(runs), which the page's scripts draw from.
std::string resultsToHtml(std::span<const RunResult> runs, std::string_view json);

}  // namespace clcheck
