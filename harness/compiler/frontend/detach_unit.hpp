#pragma once

#include "compiler/frontend/flat_source.hpp"

// A unit's functions are renamed, moved and compiled together with those of other units. These write out what they
// take from their name, their place and their unit's options.
namespace clcheck {

/// Replaces `__func__` and its siblings by their text, and takes pragmas from file scope into the functions.
FlatSource withDetachedFunctions(FlatSource unit, const std::vector<std::string>& languageOptions);

/// Does in the text what -cl-single-precision-constant does.
FlatSource withSinglePrecisionConstants(const FlatSource& unit);

}  // namespace clcheck
