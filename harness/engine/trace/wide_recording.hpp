#pragma once

#include <optional>

#include "engine/recording/recording.hpp"

namespace clcheck {

/// The recording for kernels in which every float is a double. Empty when an argument has no such form: a struct that
/// holds floats, an image, or memory that only one of host and kernel takes for floats.
std::optional<Recording> withDoubles(const Recording& recording);

/// The contents of a widened buffer in the type of the original.
std::vector<std::byte> narrowed(const RecordedBuffer& original, std::vector<std::byte> wide);

/// How many times larger a buffer is with doubles.
std::size_t wideningOf(const RecordedBuffer& original);

}  // namespace clcheck
