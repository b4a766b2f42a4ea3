#pragma once

#include <chrono>
#include <optional>

#include "intercept/capture/capture.hpp"
#include "intercept/launch/launch.hpp"

namespace clcheck::layer {

/// Takes the outcome of one checked launch to the kernel's results, the model of the program and the captures. While
/// it lives the launch counts as in flight, so that `exec` knows of it if the process ends.
class LaunchReport {
public:
    LaunchReport(const Launch& launch, Watch watch);
    ~LaunchReport();
    LaunchReport(const LaunchReport&) = delete;
    LaunchReport& operator=(const LaunchReport&) = delete;

    void markDeferred();
    /// Waits for the kernel.
    void collect(const PendingLaunch& pending);
    /// Whether the plain kernel could crash on this launch, or would fail the run anyway.
    [[nodiscard]] bool hasErrors() const;
    [[nodiscard]] bool hasRaces() const;
    /// Once the driver has accepted the program's launch.
    void record();

    std::vector<std::size_t> footprintArguments;
    std::string footprintKey;
    std::optional<std::vector<TouchedMemory>> knownFootprints;  ///< Those of an equal launch.
    std::optional<Capturable> snapshot;
    std::optional<Finding> remark;

private:
    std::shared_ptr<WatchedKernel> watched_;
    std::uint64_t number_;
    LaunchWitness witness_;
    std::shared_ptr<const ProgramState> state_;  ///< The program may be released while the kernel runs.
    Watch watch_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    LaunchOutcome outcome_;
    Timings seconds_;
    bool hasRun_ = true;
};

}  // namespace clcheck::layer
