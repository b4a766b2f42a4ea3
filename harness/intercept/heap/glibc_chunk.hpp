#pragma once

#include "intercept/heap/heap_hook.hpp"

namespace clcheck::heap {

/// What glibc's own records say of a block.
struct Chunk {
    enum class State {
        Gone,     ///< No chunk of the block's size begins there.
        Freed,    ///< Its header is still there, but its neighbours do not have it for a chunk in use.
        Overrun,  ///< Something was written over the header that follows it.
        InUse
    };

    State state = State::Gone;
    std::size_t slack = 0;     ///< The bytes that it has beyond the block.
    bool isOversized = false;  ///< It has more of them than rounding to a page explains.
};

/// It reads only memory that is there, and takes that for granted of the page of `inside`.
Chunk chunkOf(const Block& block, std::uintptr_t inside);

}  // namespace clcheck::heap
