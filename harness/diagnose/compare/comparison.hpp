#pragma once

#include <optional>
#include <string>

#include "core/data/tolerance.hpp"
#include "core/results/finding.hpp"
#include "core/results/output_comparison.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

/// Compares `actual` with `expected`, which have one type and size, and fills `wrong`, `mismatches` and `tolerance`.
/// Gives the `mismatch` finding if they differ; the caller adds its location and the command that reproduces it.
/// Does nothing when `expected` has no bytes. Where `output` has `allowed`, that takes the place of `tolerance`.
std::optional<Finding> compareOutput(OutputComparison& output, const Tolerance& tolerance,
                                     const BufferLayout& layout = {});

}  // namespace clcheck
