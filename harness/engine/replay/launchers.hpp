#pragma once

#include "engine/checked/checked_kernel.hpp"
#include "engine/replay/replay.hpp"
#include "engine/replay/run_record.hpp"
#include "engine/replay/searched_launches.hpp"

namespace clcheck {

/// What all passes over one recording share.
struct ReplayContext {
    const DeviceSession& session;
    const Recording& recording;
    const std::vector<PlainProgram>& programs;  ///< The builds of the recording's.
    RunRecord& record;
    bool canBeChecked = true;  ///< Not after the checks have crashed.
    std::function<void(bool isStart)> onKernelRunning;
    /// Set for one input of many. Only its verdict counts, so nothing is explained or run again for that.
    SearchedLaunches* search = nullptr;

    [[nodiscard]] DeviceMemory::Start checkedStart() const;
};

/// Runs a launch as it ships, and gives its time on the device. Throws cl::Error.
double launchPlain(const ReplayContext& context, std::size_t launch, DeviceMemory& memory);

/// Runs launches with checks, and keeps their builds.
class CheckedLauncher {
public:
    explicit CheckedLauncher(const ReplayContext& context) : context_(context) {}

    struct Result {
        LaunchOutcome outcome;
        bool wasChecked = false;  ///< If not, it has run plain.
        Timings setUp;
    };

    /// Throws cl::Error.
    Result run(std::size_t launch, DeviceMemory& memory);

private:
    Result runWithChecks(const RecordedLaunch& launch, DeviceMemory& memory);

    const ReplayContext& context_;
    std::map<std::pair<std::size_t, std::string>, CheckedKernel> kernels_;
};

}  // namespace clcheck
