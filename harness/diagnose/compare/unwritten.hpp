#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/results/finding.hpp"
#include "core/results/output_comparison.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

/// Fills `output.unwritten` from a map with one byte per byte of `output.actual`, 0 where nothing wrote.
/// Gives the `unwritten-output` finding, without a location, if data is missing.
std::optional<Finding> findUnwritten(OutputComparison& output, std::span<const std::uint8_t> writtenMap,
                                     const BufferLayout& layout = {});

/// Whether a value of the array, padding aside, is marked in the map as a copy of an unwritten one.
bool holdsUnwrittenCopy(const Array& array, std::span<const std::uint8_t> writtenMap, const BufferLayout& layout);

}  // namespace clcheck
