#pragma once

#include "layer/hooks/intercept.hpp"
#include "layer/objects/registry.hpp"
#include "layer/objects/written_bytes.hpp"

namespace clcheck::layer {

/// A buffer or an image whose initialisation is tracked. One without a record counts as initialised.
struct BufferRecord {
    std::shared_ptr<WrittenBytes> written;  ///< Shared with the parent.
    ByteSpan span;                          ///< Within the parent.
    cl_mem parent = nullptr;
    bool isImage = false;  ///< It counts pixels in place of bytes.
};

inline Registry<cl_mem, const BufferRecord>& buffers() {
    return processWide<Registry<cl_mem, const BufferRecord>>();
}

/// The handle need not be that of a buffer.
void markWhollyWritten(cl_mem buffer);

}  // namespace clcheck::layer
