#include "tools/explore/ordinary_jobs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/explore/trial_plan.hpp"
#include "tools/run/reproduce_command.hpp"
#include "tools/run/verdict.hpp"

namespace clcheck {

Job OrdinaryJobs::jobFor(const Overrides& input) const {
    Variant variant = space_.variantOf(input);
    std::string command = reproduceCommand(variant, input, settings_.reproduceOptions);
    return {std::move(variant), settings_.device, std::move(command)};
}

const Finding* OrdinaryJobs::faultIn(const RunResult& result) const {
    return firstUnexpected(result, run_.strict);
}

JobOutcome OrdinaryJobs::run(const Overrides& input, const std::string& activity) const {
    RunSettings traced = run_;
    traced.tracesMismatches = true;
    JobOutcome ended;
    const auto keep = [&](std::size_t, JobOutcome outcome) {
        ended = std::move(outcome);
        return true;
    };
    const auto showProgress = [&](std::size_t, const std::string&) { settings_.onProgress(activity); };
    runJobs({jobFor(input)}, traced, {.onOutcome = keep, .onProgress = showProgress});
    return ended;
}

std::optional<std::string> OrdinaryJobs::noteOnOtherGroups(Clock::time_point deadline) const {
    std::vector<Job> jobs;
    std::ranges::transform(otherGroupTrials(space_), std::back_inserter(jobs),
                           std::bind_front(&OrdinaryJobs::jobFor, this));
    std::optional<std::string> note;
    const auto passes = [&](std::size_t, const JobOutcome& outcome) {
        if (outcome.error.empty() && faultIn(outcome.result) != nullptr &&
            std::ranges::count(outcome.result.findings, Kind::LaunchError, &Finding::kind) == 0) {
            note = fmt::format("the kernel relies on the case's group size, {}; it fails with\n    {}",
                               formatShape(space_.fixedGroup()), outcome.result.reproduce);
        }
        return !note;
    };
    runJobs(jobs, run_, {settings_.workers, deadline, passes});
    return note;
}

}  // namespace clcheck
