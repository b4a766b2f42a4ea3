#pragma once

#include <optional>

#include "core/results/output_comparison.hpp"
#include "engine/recording/recorded_buffer.hpp"

namespace clcheck {

/// The mismatch for right values that the buffer cannot hold. Some that became 0 are only told of, in the
/// `toleranceReason` of `output`. A search tries tiny inputs on purpose, so there that holds even if all did.
std::optional<Finding> reportUnheld(const RecordedBuffer& buffer, OutputComparison& output, bool isSearch);

/// Whether `expected` has what a value becomes that its floating type cannot hold: an infinity, or nothing but zeros.
bool mayHaveLostValues(const Array& expected);

}  // namespace clcheck
