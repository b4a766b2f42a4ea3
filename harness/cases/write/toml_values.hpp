#pragma once

#include "engine/recording/recording.hpp"

namespace clcheck {

// How values are spelt in a case file.

/// In quotes, with escapes.
std::string tomlString(const std::string& text);
std::string tomlKey(const std::string& name);

/// For an argument that is neither a buffer nor an image.
std::string entryWithoutMemory(const Parameter& parameter, const Binding& binding);

/// The lines `global`, `local` and `offset`.
std::string rangeLines(const Range& range);

}  // namespace clcheck
