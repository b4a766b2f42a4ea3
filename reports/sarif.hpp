#pragma once

#include <span>
#include <string>

#include "core/results/result.hpp"

namespace clcheck {

/// SARIF 2.1.0, with the causes first. A rule's id is the kind's name, and paths are relative to the repository's root.
std::string resultsToSarif(std::span<const RunResult> runs);

}  // namespace clcheck
