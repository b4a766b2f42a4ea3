#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/process/worker.hpp"
#include "tools/run/job.hpp"

namespace clcheck {

struct Schedule {
    std::size_t workers = 1;
    /// Jobs that have not ended by then are skipped, as they are after an interruption.
    std::optional<Clock::time_point> deadline;
    /// Sees each outcome in the order of the jobs. It returns false to drop the jobs that follow.
    std::function<bool(std::size_t index, JobOutcome outcome)> onOutcome;
    /// Called several times a second with the number of jobs that have ended, and what the oldest one is doing.
    std::function<void(std::size_t ended, const std::string& activity)> onProgress;
};

/// Runs each job in a worker process. This process must not have used OpenCL.
void runJobs(const std::vector<Job>& jobs, const RunSettings& settings, const Schedule& schedule);

/// One per core that this process may use, up to 16: each worker holds a driver and its buffers.
std::size_t defaultWorkerCount();

}  // namespace clcheck
