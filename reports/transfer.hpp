#pragma once

#include <string>
#include <string_view>

#include "core/results/result.hpp"

namespace clcheck {

/// Binary and lossless, for passing a result between processes of one build. Arrays that are not condensed go as they
/// are, at the cost of a copy.
std::string packRun(const RunResult& run);

/// Throws Error when the bytes are cut short or damaged.
RunResult unpackRun(std::string_view bytes);

}  // namespace clcheck
