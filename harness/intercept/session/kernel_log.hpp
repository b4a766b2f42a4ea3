#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/results/result.hpp"
#include "core/support/mapped_file.hpp"
#include "intercept/session/session.hpp"

namespace clcheck {

struct KernelTally;

/// How a launch in flight is being watched.
enum class Watch { Waiting, Deferred };

/// How a launch got its verdict.
enum class CheckedBy {
    Nothing,
    Kernel,  ///< A checked kernel ran, with all of the checks or with some.
    Proof,   ///< The host settled all checks.
    EarlierLaunch,
};

/// What a check of a launch has to take for granted.
enum class Assumption { Written, Ordered, Untouched, Finite };

/// The results of one kernel in one process. They are in files at every moment, so that they outlive a crash;
/// the counters are mapped, so that a launch with nothing new costs no system call.
class KernelLog {
public:
    /// `kernel` gives the name, the device and the sources. Throws Error.
    KernelLog(const Session& session, const RunResult& kernel);

    /// `change` is 1 when a launch starts and -1 when it is over.
    void countInFlight(Watch watch, int change);
    /// The stack of the launch that starts, for when the process ends before it does.
    void noteLaunchSite(std::string_view placeholder);
    void countLaunch(CheckedBy means, const Timings& seconds);
    void noteAssumption(Assumption assumption);

    /// Returns the findings at sites that had none before, or none since they were last taken. Throws Error.
    std::vector<Finding> add(const std::vector<Finding>& findings, std::uint64_t launchNumber);
    /// Throws Error.
    void addLines(const std::vector<LineCoverage>& lines, bool areCounted);

private:
    std::mutex mutex_;
    std::string stem_;
    std::filesystem::path findingsFile_;
    MappedFile file_;
    KernelTally* tally_;
    RunResult firstFindings_;
    RunResult reached_;  ///< Holds only the coverage.
    std::map<std::string, std::size_t> indexBySite_;
};

struct LoggedKernel {
    RunResult run;
    std::uint64_t running = 0;      ///< Launches that the process was waiting for when it ended.
    std::uint64_t uncollected = 0;  ///< Launches that it had only enqueued.
    Location lastLaunch;
    std::filesystem::path file;
};

/// In the order of their first launches.
std::vector<LoggedKernel> readKernelLogs(const Session& session);
/// Only those that have findings, without a look at the others.
std::vector<LoggedKernel> readFaultyKernelLogs(const Session& session);

/// Equal for findings that are reported as one.
std::string siteOf(const Finding& finding);

}  // namespace clcheck
