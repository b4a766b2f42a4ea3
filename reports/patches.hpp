#pragma once

#include <vector>

#include "core/results/result.hpp"

namespace clcheck {

/// One patch of a small output. Of a large one, a coarse overview and then as many tiles in full detail as a few
/// megabytes hold: those with the excerpt's landmarks, those with other faults, the rest.
std::vector<Patch> cutPatches(const OutputComparison& output, const OutputExcerpt& excerpt);

/// Empty when the patch is damaged.
std::string actualBytesOf(const Patch& patch, std::size_t cellSize);

/// Drops the least telling patches of these condensed runs until the distinct streams take at most `budget` bytes.
void fitPatchesInto(std::size_t budget, std::vector<RunResult>& runs);

}  // namespace clcheck
