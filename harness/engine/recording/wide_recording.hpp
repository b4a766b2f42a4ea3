#pragma once

#include <optional>

#include "engine/recording/recording.hpp"

namespace clcheck {

/// Why an argument has no form with doubles: it is a struct that holds floats, an image, or memory that host and
/// kernel take for different types. Empty when all have one.
std::string obstacleToDoubles(const Recording& recording);

/// The recording for kernels in which every float and half is a double, without what is expected of it.
/// Empty when there is an obstacle.
std::optional<Recording> withDoubles(const Recording& recording);

/// The contents of a widened buffer in the type of the original.
std::vector<std::byte> narrowed(const RecordedBuffer& original, std::vector<std::byte> wide);

/// How many times larger a buffer is with doubles.
std::size_t wideningOf(const RecordedBuffer& original);

}  // namespace clcheck
