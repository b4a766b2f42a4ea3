#pragma once

#include "intercept/model/objects.hpp"
#include "intercept/objects/written_bytes.hpp"

namespace clcheck::layer {

/// What is attached to a buffer or an image whose initialisation is tracked. One without counts as initialised.
struct BufferRecord {
    static constexpr auto owner = host::ObjectType::Memory;

    std::shared_ptr<WrittenBytes> written;  ///< Shared with the parent.
    Span span;                              ///< Within the parent.
    std::size_t pixelBytes = 0;             ///< Of an image, which counts pixels in place of bytes.
};

}  // namespace clcheck::layer
