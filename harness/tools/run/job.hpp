#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cases/read/variant.hpp"
#include "core/results/result.hpp"
#include "engine/replay/run_record.hpp"

namespace clcheck {

/// A device, as a process knows it that has not loaded a driver.
struct DeviceChoice {
    std::size_t index = 0;
    std::string name;
    std::string driver;
};

/// `selectDevices` in a worker, so that this process can go on forking workers. Throws Error.
std::vector<DeviceChoice> chooseDevices(const std::string& selector);

/// One variant on one device.
struct Job {
    Variant variant;
    DeviceChoice device;
    std::string reproduce;
    std::string saveLabel;  ///< Keeps this job's saved files apart from those of the case's other jobs.
    /// Why the job runs without checks, on a second attempt.
    std::optional<Finding> checksFailed;
    std::vector<Variant> peers;  ///< What a variant without a reference is compared with.
};

struct JobOutcome {
    RunResult result;
    /// Why clcheck could not do the job, if it could not. The verdict is Fail then.
    std::string error;
};

/// A result with all that is known before the job runs.
RunResult blankResult(const Job& job, const RunSettings& settings);

}  // namespace clcheck
