#pragma once

#include "driver/commands/scratch_pool.hpp"
#include "engine/checked/checked_kernel.hpp"
#include "engine/checked/hidden_arguments.hpp"
#include "runtime/layout.h"

namespace clcheck {

/// The commands of one checked launch, in order on any kind of queue, and the memory that they use.
class CheckedLaunch {
public:
    /// `buildSeconds` gets the time for which a driver compiles a kernel that has been enqueued.
    CheckedLaunch(cl::CommandQueue queue, std::shared_ptr<ScratchPool> pool, const LaunchOptions& options,
                  std::atomic<double>& buildSeconds);
    /// Waits for commands that still use its memory.
    ~CheckedLaunch();
    CheckedLaunch(const CheckedLaunch&) = delete;
    CheckedLaunch& operator=(const CheckedLaunch&) = delete;

    /// Copies what the kernel both reads and writes, so that it can run again from the same state.
    void saveInputs(const CheckedSource& source, const LaunchShape& shape);
    void restoreInputs();

    /// Clears the shadows, and enqueues the kernel and the read of its log's header.
    cl::Event run(std::shared_ptr<CheckedProgram> program, const LaunchShape& shape);
    [[nodiscard]] const cl::Event& lastEvent() const { return commands_.back(); }
    /// For PendingLaunch::hasFaults, of a detailed run.
    [[nodiscard]] std::function<bool()> faultFlag() const {
        return [flags = sharedFlags_] { return (*flags)[CLC_LOG_DIRTY] != 0; };
    }
    /// Waits for the last run, and says whether it met a fault.
    bool foundFaults();
    /// After `foundFaults`: whether a run that cannot name races suspects one.
    [[nodiscard]] bool mayRace() const { return flags_[CLC_LOG_MAY_RACE] != 0; }
    [[nodiscard]] bool sharedWrites() const { return flags_[CLC_LOG_SHARED_WRITE] != 0; }
    /// After `foundFaults`: fetches the whole log. It uses a queue on which nothing else can be waiting.
    std::vector<std::uint64_t> takeLog(const cl::CommandQueue& idleQueue);
    /// After `foundFaults`, on the same sort of queue.
    std::vector<TouchedMemory> takeFootprints(const cl::CommandQueue& idleQueue);
    /// After `foundFaults`: the flags of coverage.
    [[nodiscard]] std::span<const cl_ulong> marks() const { return std::span(flags_).subspan(CLC_LOG_MARKS); }
    /// Null unless the last run recorded counts or steps.
    [[nodiscard]] const cl::Buffer& observations() const { return memory_.observations; }
    /// After `foundFaults`: the group size of a detailed run, also where the driver chose it.
    [[nodiscard]] std::optional<std::array<std::size_t, 3>> groupSize() const;
    [[nodiscard]] double deviceSeconds() const;
    /// After `foundFaults`: the time from the start of the last run. 0 for a launch that may not block.
    [[nodiscard]] double waitedSeconds() const;

private:
    struct Snapshot {
        cl::Buffer original;
        std::size_t offset = 0;
        std::size_t size = 0;
        std::shared_ptr<cl::Buffer> copy;
    };

    void follow(const cl::Event& event);
    void save(const cl::Buffer& buffer, std::size_t offset, std::size_t size);
    void renewKernelIfNeeded(const LaunchShape& shape);
    void prepareLog();
    void fetchFlags(const LaunchShape& shape);
    void foldFlagRows();
    void awaitCompilation(const cl::Event& kernel);
    void prepareFootprints(const LaunchShape& shape);
    void prepareObservations();
    void markUnfollowedWrites(const LaunchShape& shape);

    cl::CommandQueue queue_;
    std::shared_ptr<ScratchPool> pool_;
    std::function<void(const cl::Event&)> onKernelEnqueued_;
    std::function<cl::Buffer(const CheckedSource&)> prepareObservations_;
    std::vector<cl::Event> waitFor_;
    bool mayBlock_;
    std::atomic<double>& buildSeconds_;
    std::chrono::steady_clock::time_point started_;
    bool wasEnqueued_ = false;
    std::vector<cl::Event> commands_;
    std::vector<Snapshot> snapshots_;
    std::shared_ptr<CheckedProgram> program_;
    HiddenMemory memory_;
    using Flags = std::array<cl_ulong, CLC_LOG_OWNERS>;
    std::shared_ptr<Flags> sharedFlags_ = std::make_shared<Flags>();
    Flags& flags_ = *sharedFlags_;
    std::vector<cl_uint> flagRows_;
};

}  // namespace clcheck
