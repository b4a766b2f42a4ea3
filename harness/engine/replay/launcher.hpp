#pragma once

#include <map>
#include <memory>
#include <vector>

#include "cases/references/reference_process.hpp"
#include "engine/checked/checked_kernel.hpp"
#include "engine/examine/earlier_faults.hpp"
#include "engine/examine/unwritten_copies.hpp"
#include "engine/replay/device_memory.hpp"
#include "engine/replay/plain_program.hpp"
#include "engine/replay/run_record.hpp"

namespace clcheck {

/// The buffers that are compared or saved, by their index in the workload, after a pass over all launches.
struct PassOutputs {
    std::map<std::size_t, std::vector<std::byte>> contents;
    std::map<std::size_t, std::vector<std::uint8_t>> writtenMaps;
};

struct LaunchOutputs {
    PassOutputs checked;
    std::optional<PassOutputs> plain;  ///< Empty when the kernel as it ships was not safe to run.
};

using LaunchWatcher = std::function<void(std::size_t launch, const DeviceMemory& memory)>;

/// Runs all launches of a variant with checks, and then all again as they ship.
class Launcher {
public:
    struct Parts {
        const Job& job;
        const DeviceSession& session;
        const std::vector<const PlainProgram*>& programs;  ///< One per launch.
        const Workload& workload;
        ReferenceProcess* reference;
        RunRecord& record;
    };

    explicit Launcher(const Parts& parts) : parts_(parts), unwrittenCopies_(parts.workload) {}

    /// Empty after a `launch-error`.
    std::optional<LaunchOutputs> run();
    /// Throws cl::Error.
    PassOutputs runPlain();
    /// Runs both passes again in step, and names the first launch after which their buffers differ. Empty if there is
    /// none, or only one launch. Throws cl::Error.
    std::string firstDifferingLaunch();
    /// Runs one pass again, and shows the memory after each launch. It adds nothing to the record. Throws cl::Error.
    void replay(bool isPlain, const LaunchWatcher& watch);

private:
    [[nodiscard]] bool tracksWrites() const;
    bool differsAfterLaunch(DeviceMemory& checked, DeviceMemory& plain);
    void launchChecked(DeviceMemory& memory);
    double launchPlain(DeviceMemory& memory);
    /// Holds the kernel's run, and nothing else, to the time limit.
    void awaitKernel(const cl::Event& event, const std::string& sort);
    [[nodiscard]] PassOutputs readOutputs(const DeviceMemory& memory);
    [[nodiscard]] const BoundLaunch& launch() const { return parts_.workload.launches[current_]; }
    [[nodiscard]] const LaunchSpec& spec() const { return parts_.job.variant.launches[current_]; }

    Parts parts_;
    UnwrittenCopies unwrittenCopies_;
    EarlierFaults earlierFaults_;
    std::vector<LineCoverage> coverage_;
    std::size_t current_ = 0;
    bool isUnsafe_ = false;
    std::map<std::pair<const PlainProgram*, std::string>, std::unique_ptr<CheckedKernel>> checkedKernels_;
};

}  // namespace clcheck
