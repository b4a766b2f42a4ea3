#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/process/phase.hpp"
#include "core/process/worker.hpp"
#include "core/results/result.hpp"
#include "diagnose/suppress/suppression.hpp"
#include "engine/trace/trace_request.hpp"

namespace clcheck {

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
    /// Findings that share a site stay apart if they need different suppressions, as those of two kernels do.
    bool keepsKernelsApart = false;
    bool endsAtFailure = false;  ///< The first finding that fails the variant is enough.
};

/// The result that a worker is building. The parent is kept up to date, so that findings survive a crash or a hang.
class RunRecord {
public:
    /// `condense` makes the result small enough to send. Without it, the result is not sent.
    RunRecord(RunResult blank, const RunSettings& settings, double timeoutSeconds, const Channel& channel,
              std::function<void(RunResult&)> condense);

    /// A record for a run on the side, such as a reference's. The parent hears only of its phases.
    [[nodiscard]] RunRecord aside() const;

    [[nodiscard]] RunResult& result() { return result_; }
    [[nodiscard]] const RunSettings& settings() const { return settings_; }
    [[nodiscard]] double timeoutSeconds() const { return timeoutSeconds_; }

    /// Drops kinds that are not looked for, sets silenced findings aside, and counts a site that several launches fault
    /// at as one.
    void add(std::vector<Finding> findings, const std::string& kernel);
    void skip(std::string reason);

    void enter(Phase phase);
    /// A phase that is clcheck's or a compiler's work, and so has a generous limit.
    void enterHousekeeping(std::string activity, Location location = {}, bool isChecked = false);
    void publish();
    /// Publishes the result as one that stands. All further phases are optional, and a launch gets at most so long.
    void finish(double launchSeconds);

private:
    RunResult result_;
    const RunSettings& settings_;
    const Channel& channel_;
    double timeoutSeconds_;
    std::function<void(RunResult&)> condense_;
    bool hasNews_ = false;
    bool isFinished_ = false;
};

}  // namespace clcheck
