#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/result.hpp"

namespace clcheck {

/// The results file. Outputs appear as excerpts, which together stay within a fixed size.
std::string resultsToJson(std::span<const RunResult> runs);

/// Throws Error, whose message starts with `origin`, when the text is not a results file.
std::vector<RunResult> resultsFromJson(std::string_view text, std::string_view origin);

}  // namespace clcheck
