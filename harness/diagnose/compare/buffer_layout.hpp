#pragma once

#include <cstddef>
#include <vector>

#include "core/protocol/program.hpp"

namespace clcheck {

/// Which bytes of an Array hold data. The rest is padding, which is neither compared nor has to be written.
struct BufferLayout {
    /// For pitched rows, how many elements at the start of each row are data. The Array's last dimension is the pitch
    /// (for structs, its last but one). 0 when rows are not padded.
    std::size_t rowLength = 0;
    /// For structs. The Array is then of uchar, with the struct's size as an extra, last dimension.
    std::vector<Field> fields;
};

}  // namespace clcheck
