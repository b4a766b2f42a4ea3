#pragma once

#include <span>
#include <string>

#include "core/results/result.hpp"

namespace clcheck {

/// JUnit XML: a test suite per case and device, and a test per variant.
std::string resultsToJunit(std::span<const RunResult> runs);

}  // namespace clcheck
