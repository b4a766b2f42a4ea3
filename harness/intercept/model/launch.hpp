#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "intercept/model/argument_value.hpp"
#include "intercept/model/memory.hpp"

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
    std::shared_ptr<const ArgumentValue> value;  ///< Null if it was never set.
    std::optional<Memory> memory;
    /// Of a buffer over shared virtual memory; see Quirk::HidesSharedBuffer.
    std::size_t sharedAddress = 0;
    std::vector<Mapping> mappings;  ///< Those that were open on it, or on an object that shares its bytes.
    AccessPointer read;
    AccessPointer write;
    bool wasBlank = false;
    bool mayRead = false;  ///< By its parameter, as is the next.
    bool mayWrite = false;
    std::uint64_t version = 0;   ///< That of its storage.
    bool isVersioned = false;    ///< Whether an equal version means equal contents.
    bool hasFootprints = false;  ///< Whether the lack of one means that nothing was touched.

    /// Whether the kernel gets an address in shared memory, and no object.
    [[nodiscard]] bool isAddressed() const {
        return sharedAddress != 0 || (value && value->setPointer != nullptr && value->number() != 0);
    }
};

struct Launch {
    CommandPointer command;
    std::size_t workItems = 0;
    std::size_t groupSize = 0;  ///< 0 when the driver chooses.
    std::vector<LaunchArgument> arguments;
    bool mayBeUnordered = false;  ///< With another command, now or later.
    /// For one that ran checked: runs it again on copies, for the footprints of all of its arguments. It is told
    /// whether what the launch read is unchanged, and gives nothing where the footprints would not be those of the
    /// launch.
    std::function<std::optional<std::vector<Footprint>>(const Launch&, bool readsAreUnchanged)> repeat;
};

}  // namespace clcheck::host
