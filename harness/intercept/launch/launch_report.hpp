#pragma once

#include <chrono>
#include <optional>

#include "intercept/capture/capture.hpp"
#include "intercept/launch/launch.hpp"
#include "intercept/objects/written_bytes.hpp"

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
    void take(LaunchOutcome outcome, CheckedBy means);
    [[nodiscard]] const LaunchOutcome& outcome() const { return outcome_; }
    [[nodiscard]] bool hasRun() const { return hasRun_; }
    [[nodiscard]] const std::vector<TouchedMemory>& footprints() const {
        return knownFootprints ? *knownFootprints : outcome_.footprints;
    }
    /// Whether the plain kernel could crash on this launch, or would fail the run anyway.
    [[nodiscard]] bool hasErrors() const;
    [[nodiscard]] bool hasRaces() const;
    /// Once the driver has accepted the program's launch.
    void record();

    std::vector<std::size_t> footprintArguments;
    std::string footprintKey;
    std::shared_ptr<const std::vector<TouchedMemory>> knownFootprints;  ///< Those of an equal launch.
    std::vector<std::weak_ptr<WrittenBytes>> mappedOutputs;
    std::unique_ptr<Capturable> snapshot;
    std::unique_ptr<Finding> remark;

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
    CheckedBy means_ = CheckedBy::Kernel;
};

}  // namespace clcheck::layer
