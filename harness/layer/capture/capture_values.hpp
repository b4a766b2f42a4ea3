#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "layer/capture/capture_snapshot.hpp"
#include "model/program.hpp"

// How values are spelt in a case file.

namespace clcheck::layer {

std::string tomlString(std::string_view text);
std::string tomlKey(std::string_view name);

/// A number where one gives the same bits, else the bytes.
std::string valueEntry(const ValueType& type, const std::vector<std::byte>& bytes);
std::string samplerEntry(const SavedSampler& sampler);

struct PixelFormat {
    ElementType type;
    std::string keys;  ///< `channel_order` and `channel_type`.
};

/// Throws Error for a format that cases cannot hold.
PixelFormat pixelFormatOf(const cl_image_format& format);

}  // namespace clcheck::layer
