#pragma once

#include <optional>

#include "cases/read/workload.hpp"

namespace clcheck {

/// The workload for kernels in which every float is a double. Empty when an argument has no such form: a struct that
/// holds floats, an image, or memory that only one of host and kernel takes for floats.
std::optional<Workload> withDoubles(const Workload& workload);

/// The contents of a widened buffer in the type of the original.
std::vector<std::byte> narrowed(const HostBuffer& original, std::vector<std::byte> wide);

/// How many times larger a buffer is with doubles.
std::size_t wideningOf(const HostBuffer& original);

}  // namespace clcheck
