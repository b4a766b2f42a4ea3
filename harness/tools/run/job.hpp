#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cases/read/variant.hpp"
#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"
#include "engine/trace/trace_request.hpp"
#include "reports/condense.hpp"

namespace clcheck {

/// A device, as a process knows it that has not loaded a driver.
struct DeviceChoice {
    std::size_t index = 0;
    std::string name;
    std::string driver;
};

/// `selectDevices` in a worker, so that this process can go on forking workers. Throws Error.
std::vector<DeviceChoice> chooseDevices(const std::string& selector);

struct RunSettings {
    CheckSet checks;
    bool strict = false;
    std::vector<Suppression> suppressions;
    std::optional<double> timeoutSeconds;  ///< Takes the place of the case's.
    OutputDetail detail = OutputDetail::Summary;
    bool savesOutputs = true;
    std::filesystem::path saveDirectory;  ///< Absolute. Every output is saved there, if it is not empty.
    bool countsLines = false;             ///< Else coverage only says whether each line ran.
    bool tracesMismatches = false;        ///< Each says who wrote it, which takes a build and several launches.
    std::optional<TraceRequest> trace;
};

/// One variant on one device.
struct Job {
    Variant variant;
    DeviceChoice device;
    std::string reproduce;
    std::string saveLabel;  ///< Keeps this job's saved files apart from those of the case's other jobs.
    /// Why the job runs without checks, on a second attempt.
    std::optional<Finding> checksFailed;
};

struct JobOutcome {
    RunResult result;
    /// Why clcheck could not do the job, if it could not. The verdict is Fail then.
    std::string error;
};

/// A result with all that is known before the job runs.
RunResult blankResult(const Job& job, const RunSettings& settings);

}  // namespace clcheck
