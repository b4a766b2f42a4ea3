#pragma once

#include "engine/replay/device_memory.hpp"

namespace clcheck {

/// What the reads of a pass gave, by the index of the buffer.
struct PassOutputs {
    std::map<std::size_t, std::vector<std::byte>> contents;
    std::map<std::size_t, std::vector<std::uint8_t>> writtenMaps;
};

/// Runs one launch of the recording in some way: plain, checked, traced or with edits.
using LaunchRunner = std::function<void(std::size_t launch, DeviceMemory& memory)>;

/// The one replayer: a pass over the commands of a recording, in memory of its own. Throws cl::Error.
class Replay {
public:
    Replay(const DeviceSession& session, const Recording& recording, DeviceMemory::Start start, LaunchRunner runner)
        : recording_(recording), memory_(session, recording, start), runner_(std::move(runner)) {}

    /// Goes on until so many launches have run.
    void runLaunches(std::size_t count);
    /// Goes on up to the next launch.
    void runTransfers();
    /// Goes on to the last command.
    PassOutputs finish();
    /// Starts again for plain launches, at less cost than a new pass.
    void restart(LaunchRunner runner);

    [[nodiscard]] const DeviceMemory& memory() const { return memory_; }

    /// Hears of each write and copy.
    std::function<void(const Transfer&)> onChange;

private:
    const Recording& recording_;
    DeviceMemory memory_;
    LaunchRunner runner_;
    std::size_t nextLaunch_ = 0;
    std::size_t nextTransfer_ = 0;
    PassOutputs outputs_;
};

}  // namespace clcheck
