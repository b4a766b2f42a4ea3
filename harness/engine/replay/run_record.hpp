#pragma once

#include <string>
#include <vector>

#include "core/process/phase.hpp"
#include "core/process/worker.hpp"
#include "tools/run/job.hpp"

namespace clcheck {

/// The result that a worker is building. The parent is kept up to date, so that findings survive a crash or a hang.
class RunRecord {
public:
    RunRecord(const Job& job, const RunSettings& settings, const Channel& channel);

    [[nodiscard]] RunResult& result() { return result_; }
    [[nodiscard]] const RunSettings& settings() const { return settings_; }
    [[nodiscard]] double timeoutSeconds() const { return timeoutSeconds_; }

    /// Drops kinds that are not looked for, sets silenced findings aside, and counts a site that several launches fault
    /// at as one.
    void add(std::vector<Finding> findings, const std::string& kernel);
    void skip(std::string reason);

    void enter(const Phase& phase);
    /// A phase that is clcheck's or a compiler's work, and so has a generous limit.
    void enterHousekeeping(std::string activity, Location location = {}, bool isChecked = false);
    void publish();

private:
    RunResult result_;
    const RunSettings& settings_;
    const Channel& channel_;
    double timeoutSeconds_;
    bool hasNews_ = false;
};

}  // namespace clcheck
