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

/// A block of which glibc's own records agree that it is there.
struct LiveBlock : Block {
    std::size_t slack = 0;  ///< What glibc has added to the size.
    /// The block may have been freed unseen, and its place given to one that is larger by up to the slack.
    bool mayOwnSlack = false;
    /// The records that agree may be the remains of a block that was freed unseen, inside one that was allocated
    /// unseen.
    bool isGuess = false;
};

struct Hook {
    /// The block that holds the address. It knows none where the process has an allocator other than glibc's.
    LiveBlock (*find)(std::uintptr_t address);
    void (*mark)(std::uintptr_t begin, Mark mark);
    /// `onFree` returns true to keep the block.
    void (*setOnFree)(bool (*onFree)(std::uintptr_t begin));
};

inline constexpr const char* hookSymbol = "clcheckHeapHook";

}  // namespace clcheck::heap
