#pragma once

#include <memory>
#include <optional>

#include "core/process/phase.hpp"
#include "core/process/worker.hpp"
#include "tools/run/job.hpp"

namespace clcheck {

/// Watches the worker of one job, and turns its crash or its hang into a finding.
class RunningJob {
public:
    RunningJob(Job job, const RunSettings& settings);

    [[nodiscard]] int descriptor() const { return worker_->descriptor(); }
    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] const std::string& activity() const { return watch_.phase().activity; }

    /// Does not wait. Gives the judged outcome once the job has ended.
    std::optional<JobOutcome> poll();
    /// Ends the job now, as skipped, with the findings made so far.
    JobOutcome abandon(const std::string& reason);

private:
    void start();
    JobOutcome conclude();

    Job job_;
    const RunSettings& settings_;
    std::unique_ptr<Worker> worker_;
    PhaseWatch watch_{{}};
    JobOutcome outcome_;
};

}  // namespace clcheck
