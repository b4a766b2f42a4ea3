#pragma once

#include <string>
#include <vector>

#include "diagnose/compare/mismatch_text.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

ValueGrid valueGridOf(const RecordedBuffer& buffer);

/// An element of a buffer, or a part of one, as it is after a launch.
struct NamedElement {
    std::string bufferName;  ///< With its launch, as in "div@3", unless that is the last.
    std::size_t buffer = 0;
    std::size_t launch = 0;  ///< From 0.
    std::size_t element = 0;
    std::vector<std::size_t> slots;
};

/// Reads "dst[3,118]", "dst[3][118].x", "dst[502]" or "dst@3[3,118]". `launch` counts from 1, and is 0 for the last.
/// Throws Error.
NamedElement parseElement(const std::string& text, std::size_t launch, const Recording& recording);

/// From 0. Throws Error when the recording has no launch of this number, which counts from 1.
std::size_t launchIndexOf(std::size_t number, const Recording& recording);

}  // namespace clcheck
