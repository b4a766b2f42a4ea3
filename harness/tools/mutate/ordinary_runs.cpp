#include "tools/mutate/ordinary_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "tools/fix/draft.hpp"
#include "tools/run/reproduce_command.hpp"
#include "tools/run/scheduler.hpp"

namespace clcheck::mutate {

std::vector<JobOutcome> runOrdinarily(const fix::Subject& subject, const RunSettings& settings,
                                      const std::vector<PlannedRun>& runs, const std::string& activity) {
    std::list<fix::Draft> drafts;
    std::vector<Job> jobs;
    for (const auto& [files, input] : runs) {
        Variant variant = drafts.emplace_back(subject, files).variant(input);
        std::string command = reproduceCommand(variant, input, subject.reproduceOptions);
        jobs.push_back({std::move(variant), subject.device, std::move(command)});
    }
    std::vector<JobOutcome> outcomes;
    const auto keep = [&](std::size_t /*index*/, JobOutcome outcome) {
        outcomes.push_back(std::move(outcome));
        return true;
    };
    const auto show = [&](std::size_t ended, const std::string& /*activity*/) {
        subject.onProgress(fmt::format("{} ({} of {})", activity, ended + 1, jobs.size()));
    };
    runJobs(jobs, settings, {subject.workers, subject.after(1), keep, show});
    return outcomes;
}

RunSettings settingsForMutants(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged) {
    constexpr double shortestLimit = 3;
    constexpr double mostSlowing = 100;
    const Timings& seconds = unchanged.seconds;
    const double slowest = std::max({seconds.checkedKernel, seconds.plainKernel, seconds.reference});
    RunSettings settings = subject.run;
    settings.savesOutputs = false;
    settings.detail = OutputDetail::Summary;
    settings.endsAtFailure = true;
    settings.timeoutSeconds = subject.run.timeoutSeconds.value_or(
        std::min(variant.timeoutSeconds, std::max(shortestLimit, mostSlowing * slowest)));
    return settings;
}

}  // namespace clcheck::mutate
