#pragma once

#include "core/data/number.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

// How values are spelt in a case file.

/// In quotes, with escapes.
std::string tomlString(const std::string& text);
std::string tomlKey(const std::string& name);

/// A finite number of that type, so that a case reads it as the same.
std::string tomlNumber(Number number, Scalar type);

/// What stands within the braces of `tolerance`.
std::string toleranceKeys(const Tolerance& tolerance);

/// For an argument that is neither a buffer nor an image.
std::string entryWithoutMemory(const Parameter& parameter, const Binding& binding);

/// The lines `global`, `local` and `offset`. `globalTexts` take the place of the sizes of their axes.
std::string rangeLines(const Range& range, const std::map<std::size_t, std::string>& globalTexts);

}  // namespace clcheck
