#include "tools/explore/explorer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "reports/coverage.hpp"
#include "tools/explore/trial_plan.hpp"
#include "tools/run/reproduce_command.hpp"
#include "tools/run/verdict.hpp"

namespace clcheck {
namespace {

class Explorer {
public:
    Explorer(const SearchSpace& space, const ExploreSettings& settings)
        : space_(space), settings_(settings), run_(settings.run) {}

    Exploration explore() {
        runOriginal();
        if (found_.original.verdict == Verdict::Skipped) {
            return std::move(found_);
        }
        if (!found_.failure) {
            startClock();
            found_.failure = search();
        }
        const auto tally = std::tuple(found_.tried, found_.refused, found_.ranOutOfTime);
        startClock();
        if (found_.failure) {
            found_.firstFailure = found_.failure->input;
            shrink();
            traceMismatches();
        } else {
            found_.withOtherGroups = firstFailing(otherGroupTrials(space_), "trying other groups");
        }
        std::tie(found_.tried, found_.refused, found_.ranOutOfTime) = tally;
        return std::move(found_);
    }

private:
    void startClock() {
        deadline_ = Clock::now() + std::chrono::milliseconds(std::llround(1000 * settings_.budgetSeconds));
    }

    [[nodiscard]] Job jobFor(Variant variant, const Overrides& input) const {
        std::string command = reproduceCommand(variant, input, settings_.reproduceOptions);
        return {std::move(variant), settings_.device, std::move(command)};
    }

    /// While shrinking, only the fault that was found first counts.
    [[nodiscard]] const Finding* faultIn(const RunResult& result) const {
        const auto fault = std::find_if(result.findings.begin(), result.findings.end(), [&](const Finding& finding) {
            return isUnexpected(finding, result, run_.strict) &&
                   (!fault_ || (finding.kind == fault_->kind && finding.location == fault_->location));
        });
        return fault == result.findings.end() ? nullptr : &*fault;
    }

    void runOriginal() {
        const auto keep = [&](std::size_t, JobOutcome outcome) {
            if (!outcome.error.empty()) {
                throw Error(outcome.error);
            }
            found_.original = std::move(outcome.result);
            return true;
        };
        runJobs({jobFor(space_.original(), space_.given())}, run_, {.onOutcome = keep});
        found_.tried = 1;
        if (faultIn(found_.original) != nullptr) {
            found_.failure = {space_.given(), found_.original};
        }
        // A kernel that hangs on some input must show it within the budget.
        const Timings& seconds = found_.original.seconds;
        const double ample = std::ceil(10 + 200 * (seconds.checkedKernel + seconds.reference));
        run_.timeoutSeconds = run_.timeoutSeconds.value_or(std::min(ample, space_.original().timeoutSeconds));
    }

    /// An input that reaches new lines is varied before the plan goes on.
    std::optional<TrialRun> search() {
        constexpr std::size_t mostNeighbours = 16;
        const std::size_t mostRuns = settings_.trials;
        std::vector<Overrides> inputs = planTrials(space_, settings_.seed, mostRuns);
        for (;;) {
            std::optional<Overrides> pioneer;
            const auto goesOn = [&](const Overrides& input, const RunResult& result) {
                pioneer = reachesNewLines(result) ? std::optional(input) : std::nullopt;
                return !pioneer;
            };
            auto failure = firstFailing(unrun(inputs, mostRuns - alreadyRun_.size()), "searching", goesOn);
            if (failure || !pioneer) {
                return failure;
            }
            const auto neighbours = trialsNear(space_, *pioneer, settings_.seed, mostNeighbours);
            inputs.insert(inputs.begin(), neighbours.begin(), neighbours.end());
        }
    }

    bool reachesNewLines(const RunResult& result) {
        std::vector<LineCoverage>& reached = found_.original.coverage;
        const auto count = [&] { return std::ranges::count(reached, 1U, &LineCoverage::count); };
        const auto before = count();
        addCoverage(reached, result.coverage, false);
        return count() > before;
    }

    [[nodiscard]] std::vector<Overrides> unrun(const std::vector<Overrides>& inputs, std::size_t most) const {
        std::set<std::vector<std::string>> seen = alreadyRun_;
        std::vector<Overrides> fresh;
        for (const Overrides& input : inputs) {
            if (fresh.size() < most && seen.insert(input.asOptions()).second) {
                fresh.push_back(input);
            }
        }
        return fresh;
    }

    /// That takes too long for every input, so the smallest failure runs once more.
    void traceMismatches() {
        TrialRun& failure = *found_.failure;
        if (std::ranges::count(failure.result.findings, Kind::Mismatch, &Finding::kind) == 0) {
            return;
        }
        run_.tracesMismatches = true;
        const auto keep = [&](std::size_t, JobOutcome outcome) {
            if (outcome.error.empty() && outcome.result.verdict == Verdict::Fail &&
                faultIn(outcome.result) != nullptr) {
                failure.result = std::move(outcome.result);
            }
            return true;
        };
        const Variant variant = space_.instantiate(failure.input).value_or(space_.original());
        runJobs({jobFor(variant, failure.input)}, run_, {.onOutcome = keep});
    }

    /// `goesOn` sees each input that passes, and can end the series.
    std::optional<TrialRun> firstFailing(const std::vector<Overrides>& planned, const std::string& activity,
                                         const std::function<bool(const Overrides&, const RunResult&)>& goesOn = {}) {
        const std::vector<Overrides> inputs = unrun(planned, planned.size());
        std::vector<Job> jobs;
        jobs.reserve(inputs.size());
        for (const auto& input : inputs) {
            jobs.push_back(jobFor(*space_.instantiate(input), input));
        }
        std::optional<TrialRun> failure;
        const auto judgeTrial = [&](std::size_t index, JobOutcome outcome) {
            const auto& findings = outcome.result.findings;
            alreadyRun_.insert(inputs[index].asOptions());
            if (outcome.result.verdict == Verdict::Skipped && Clock::now() > deadline_) {
                found_.ranOutOfTime = true;
            } else if (!outcome.error.empty() || outcome.result.verdict == Verdict::Skipped ||
                       std::any_of(findings.begin(), findings.end(), cannotStart)) {
                ++found_.refused;
            } else {
                ++found_.tried;
                if (faultIn(outcome.result) != nullptr) {
                    failure = {inputs[index], std::move(outcome.result)};
                } else if (goesOn) {
                    return goesOn(inputs[index], outcome.result);
                }
            }
            return !failure;
        };
        const auto showProgress = [&](std::size_t ended, const std::string&) {
            settings_.onProgress(fmt::format("{}: {} of {}", activity, ended, jobs.size()));
        };
        runJobs(jobs, run_, {settings_.workers, deadline_, judgeTrial, showProgress});
        return failure;
    }

    static bool cannotStart(const Finding& finding) { return finding.kind == Kind::LaunchError; }

    void shrink() {
        fault_ = *faultIn(found_.failure->result);
        if (fault_->kind == Kind::BuildError || fault_->kind == Kind::LaunchError) {
            return;
        }
        while (auto simpler = firstFailing(simplerTrials(space_, found_.failure->input), "shrinking")) {
            found_.failure = std::move(simpler);
        }
    }

    const SearchSpace& space_;
    const ExploreSettings& settings_;
    RunSettings run_;
    Exploration found_;
    Clock::time_point deadline_;
    std::optional<Finding> fault_;
    std::set<std::vector<std::string>> alreadyRun_;
};

}  // namespace

Exploration explore(const SearchSpace& space, const ExploreSettings& settings) {
    // Quirk::CompilesAtLaunch would cost seconds for every group size.
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    return Explorer(space, settings).explore();
}

}  // namespace clcheck
