#pragma once

#include <cstddef>
#include <cstdint>

// What the preloaded allocator hook offers the layer, which looks it up by name.

namespace clcheck::heap {

enum class Mark : unsigned {
    None,
    Watched,   ///< `onFree` decides whether the block is really freed.
    Lingers,   ///< When it is freed it is kept for a while, so that no new block gets its address.
    Lingering  ///< That has happened.
};

struct Block {
    std::uintptr_t begin = 0;  ///< 0 when there is no block.
    std::size_t size = 0;      ///< As the program asked for it.
    Mark mark = Mark::None;
};

struct Hook {
    /// The block that holds the address. It knows none where the process has an allocator other than glibc's.
    Block (*find)(std::uintptr_t address);
    void (*mark)(std::uintptr_t begin, Mark mark);
    /// `onFree` returns true to keep the block.
    void (*setOnFree)(bool (*onFree)(std::uintptr_t begin));
};

inline constexpr const char* hookSymbol = "clcheckHeapHook";

}  // namespace clcheck::heap
