#pragma once

#include "cases/write/buffer_entry.hpp"

// The commands of a case that is being written.

namespace clcheck {

struct DraftLaunch {
    RecordedLaunch recorded;
    std::vector<BufferEntry*> entries;  ///< By argument; null for one without memory.
    const KernelStudy* study = nullptr;
};

/// A write of the host's is a copy from an entry that holds its data. Offsets and the size are in bytes.
struct DraftCopy {
    BufferEntry* from = nullptr;
    BufferEntry* to = nullptr;
    std::size_t fromOffset = 0;
    std::size_t toOffset = 0;
    std::size_t size = 0;
    bool isFromHost = false;
};

}  // namespace clcheck
