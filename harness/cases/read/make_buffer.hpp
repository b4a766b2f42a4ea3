#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/data/positions.hpp"
#include "cases/read/image_format.hpp"
#include "cases/read/variant.hpp"
#include "core/data/array.hpp"
#include "core/data/element_layout.hpp"

namespace clcheck {

struct BufferRequest {
    const ArgumentSpec& argument;
    const Parameter* parameter;  ///< Null when the kernel does not take it.
    std::uint64_t seed;
    std::size_t largestBuffer;
    ExtentLookup extentOf;  ///< For the buffers that its indices or offsets lead into.
};

/// Generates or reads the contents. Throws CaseError.
RecordedBuffer makeBuffer(const BufferRequest& request);

/// Generates nothing, so buffers may hold indices of each other, and of themselves. Throws CaseError.
BufferExtent measureBuffer(const BufferRequest& request);

/// Throws Error for a part that does not lie in the buffer with this index.
BufferBinding partOf(const std::vector<RecordedBuffer>& buffers, std::size_t index, const AliasSpec& part);

}  // namespace clcheck
