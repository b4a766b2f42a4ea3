#pragma once

#include "core/support/error.hpp"
#include "engine/recording/recorded_buffer.hpp"
#include "intercept/model/memory.hpp"

namespace clcheck::layer {

/// Empty for a format that no recording can name.
inline std::optional<ElementType> pixelOf(const host::ImageShape& image) try {
    return ImageFormat{image.type, image.format.image_channel_order, image.format.image_channel_data_type}.pixel();
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace clcheck::layer
