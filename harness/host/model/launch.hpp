#pragma once

#include <optional>
#include <vector>

#include "host/model/memory.hpp"

namespace clcheck::host {

/// What one site of a kernel really read, or really wrote, through one argument.
struct Footprint {
    std::size_t argument = 0;
    bool isWrite = false;
    Region region;  ///< Each of these bytes was touched. They count from the start of the argument.
    Location location;
};

/// An argument as it was when the kernel was enqueued.
struct LaunchArgument {
    std::uint64_t bits = 0;
    std::optional<CallSite> sized;
    std::optional<CallSite> noHandle;
    std::optional<Memory> memory;
    std::vector<Mapping> mappings;  ///< Those that were open on it.
    AccessPointer read;
    AccessPointer write;
    bool wasBlank = false;
    bool hasFootprints = false;  ///< Whether the lack of one means that nothing was touched.
};

struct Launch {
    CommandPointer command;
    std::size_t workItems = 0;
    std::size_t groupSize = 0;  ///< 0 when the driver chooses.
    std::vector<LaunchArgument> arguments;
    bool mayBeUnordered = false;  ///< With another command, now or later.
};

}  // namespace clcheck::host
