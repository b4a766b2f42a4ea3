#pragma once

#include <filesystem>
#include <span>

#include "core/results/result.hpp"

namespace clcheck {

/// Adds to the suppression file the narrowest entries that cover the runs' findings, as far as it lacks them, and
/// returns how many. Creates it when it is missing, so a call without runs tests that it can be written. Throws Error.
std::size_t acceptFindings(std::span<const RunResult> runs, const std::filesystem::path& file);

}  // namespace clcheck
