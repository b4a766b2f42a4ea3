#include "tools/run/running_job.hpp"

#include <algorithm>

#include "core/protocol/encoding.hpp"
#include "diagnose/causes/causes.hpp"
#include "diagnose/explain/explain.hpp"
#include "tools/run/execute_job.hpp"
#include "tools/run/guess_notes.hpp"
#include "tools/run/verdict.hpp"

namespace clcheck {

RunningJob::RunningJob(Job job, const RunSettings& settings) : job_(std::move(job)), settings_(settings) {
    start();
}

void RunningJob::start() {
    outcome_ = {blankResult(job_, settings_)};
    watch_ = PhaseWatch({"opening the device", housekeepingLimit(0)});
    worker_ = std::make_unique<Worker>([&](const Channel& channel) { executeJob(job_, settings_, channel); });
}

std::optional<JobOutcome> RunningJob::poll() {
    for (const auto& [type, payload] : worker_->receive()) {
        if (type == MessageType::Phase) {
            watch_.enter(payload);
        } else if (type == MessageType::Result) {
            outcome_.result = decode<RunResult>(payload);
        } else {
            outcome_.error = payload;
            return conclude();
        }
    }
    const auto fails = [&](const Finding& finding) { return isUnexpected(finding, outcome_.result, settings_.strict); };
    if (settings_.endsAtFailure && std::ranges::any_of(outcome_.result.findings, fails)) {
        return conclude();
    }
    const Phase& phase = watch_.phase();
    const bool isOverdue = watch_.isOverdue();
    if (phase.isOptional && (worker_->isSilent() || isOverdue)) {
        const std::string ending = isOverdue ? "took too long" : "crashed";
        for (Finding& finding : outcome_.result.findings) {
            if (finding.kind == Kind::Mismatch) {
                finding.notes.push_back({"no more can be said of its origin: " + phase.activity + " " + ending});
            }
        }
        return conclude();
    }
    if (worker_->isSilent()) {
        Finding crash = crashFinding(phase, worker_->stop(), worker_->errors());
        // The fault may lie in the checks, or in how the driver takes them. The kernel as it ships will tell.
        if (phase.isChecked && outcome_.result.findings.empty()) {
            job_.checksFailed = findingOf(Rule::UncheckedKernel, crash.location,
                                          crash.message + ", so the kernel ran without checks", crash.help);
            job_.checksFailed->notes = crash.notes;
            start();
            return std::nullopt;
        }
        outcome_.result.findings.push_back(crash);
        return conclude();
    }
    if (isOverdue) {
        outcome_.result.findings.push_back(timeoutFinding(phase));
        return conclude();
    }
    return std::nullopt;
}

JobOutcome RunningJob::abandon(const std::string& reason) {
    outcome_.result.verdict = Verdict::Skipped;
    outcome_.result.reason = reason;
    return conclude();
}

JobOutcome RunningJob::conclude() {
    worker_->stop();
    RunResult& result = outcome_.result;
    result.kernelOutput.insert(0, worker_->output());
    noteGuesses(job_.variant, result);
    linkExplanations(result);
    findCauses(result);
    judge(result, settings_.strict);
    if (!outcome_.error.empty()) {
        result.verdict = Verdict::Fail;
        result.reason = outcome_.error;
    }
    return std::move(outcome_);
}

}  // namespace clcheck
