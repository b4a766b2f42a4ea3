#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/protocol/program.hpp"
#include "intercept/capture/capture_snapshot.hpp"

// How values are spelt in a case file.

namespace clcheck::layer {

std::string tomlString(std::string_view text);
std::string tomlKey(std::string_view name);

/// For an argument that is neither a buffer nor an image.
std::string entryWithoutMemory(const Parameter& parameter, const SavedArgument& argument);

/// The lines `global`, `local` and `offset`.
std::string rangeLines(const Range& range);

struct PixelFormat {
    ElementType type;
    std::string keys;  ///< `channel_order` and `channel_type`.
};

/// Throws Error for a format that cases cannot hold.
PixelFormat pixelFormatOf(const cl_image_format& format);

}  // namespace clcheck::layer
