#include "tools/fix/checked_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/process/interruption.hpp"
#include "tools/fix/draft.hpp"
#include "tools/run/reproduce_command.hpp"
#include "tools/run/scheduler.hpp"

namespace clcheck::fix {
namespace {

/// A patch that is found late would be lost without the time to validate it.
constexpr double validationDeadline = 1.4;

CheckedRun judgeRun(const Overrides& input, JobOutcome outcome, bool strict,
                    const std::set<std::string>& racedObjects) {
    CheckedRun run{input, std::move(outcome.result), std::move(outcome.error)};
    if (run.refusal.empty() && run.result.verdict == Verdict::Skipped) {
        run.refusal = run.result.reason;
    }
    for (const Finding& finding : run.result.findings) {
        const auto allows = [&](const Selector& selector) { return selector.matches(finding); };
        // An edit that only turns a race into one of the sort that is a warning has not ended it.
        const bool isSoftened = finding.kind == Kind::Race && racedObjects.contains(finding.object);
        if ((strict || isSoftened || finding.severity == Severity::Error) &&
            std::ranges::none_of(run.result.allowed, allows)) {
            run.errors.push_back(finding);
        }
    }
    return run;
}

/// Whether the run's failure says nothing about the patch.
bool isInconclusive(const CheckedRun& run) {
    const auto isNoise = [](const OutputComparison& output) {
        return output.mismatches == 0 || std::ranges::any_of(output.explanations, [](const Explanation& explanation) {
                   return explanation.id == "float-noise" && explanation.share >= 1;
               });
    };
    const auto is = [](Rule rule) { return [rule](const Finding& finding) { return finding.rule == rule; }; };
    return !run.refusal.empty() || run.has(Kind::LaunchError) ||
           std::ranges::any_of(run.errors, is(Rule::ReferenceCrash)) ||
           (std::ranges::all_of(run.errors, is(Rule::Mismatch)) && std::ranges::all_of(run.result.outputs, isNoise));
}

}  // namespace

bool CheckedRun::has(Kind kind) const {
    return std::ranges::count(errors, kind, &Finding::kind) > 0;
}

std::set<Kind> CheckedRun::kinds() const {
    std::set<Kind> all;
    for (const Finding& error : errors) {
        all.insert(error.kind);
    }
    return all;
}

bool CheckedRun::hasOnlyWrongOutputs() const {
    return refusal.empty() && std::ranges::all_of(errors, [](const Finding& error) {
               return error.rule == Rule::Mismatch || error.kind == Kind::UnwrittenOutput;
           });
}

bool CheckedRun::comparesAllOutputs() const {
    return std::ranges::none_of(result.outputs, &std::string::empty, &OutputComparison::tolerance);
}

std::string CheckedRun::summary() const {
    std::string text = refusal;
    for (const Kind kind : kinds()) {
        text += fmt::format("{}{}", text.empty() ? "" : ", ", nameOf(kind));
    }
    return fmt::format("{} on {}", text.empty() ? "no error" : text, describe(input));
}

double CheckedRun::badness() const {
    constexpr double didNotRun = 1000;
    if (!refusal.empty() || has(Kind::BuildError)) {
        return refusal.empty() ? didNotRun + static_cast<double>(errors.size()) : 10 * didNotRun;
    }
    double sum = has(Kind::LaunchError) || has(Kind::Crash) || has(Kind::Timeout) ? didNotRun / 10 : 0;
    sum += 0.4 * static_cast<double>(kinds().size()) + 0.1 * static_cast<double>(errors.size());
    for (const OutputComparison& output : result.outputs) {
        double elements = 1;
        for (const std::size_t size : output.actual.shape) {
            elements *= static_cast<double>(size);
        }
        sum += 4 * static_cast<double>(output.mismatches) / elements / static_cast<double>(result.outputs.size());
    }
    return sum;
}

void CheckedRuns::runAll(const VariantId& id, const std::vector<std::pair<Files, Overrides>>& runs,
                         const RunSettings& settings, std::optional<Clock::time_point> deadline,
                         const std::string& activity, const Watcher& watch) const {
    std::map<Files, Draft> drafts;
    std::vector<Job> jobs;
    std::vector<std::string> refusals;
    for (const auto& [files, input] : runs) {
        try {
            Variant variant = drafts.try_emplace(files, subject_, files).first->second.variant(id, input);
            std::string command = reproduceCommand(variant, input, subject_.reproduceOptions);
            jobs.push_back({std::move(variant), subject_.device, std::move(command)});
            refusals.emplace_back();
        } catch (const CaseError& error) {
            refusals.emplace_back(error.what());
        }
    }
    std::size_t next = 0;
    bool goesOn = true;
    const auto passRefused = [&] {
        for (; goesOn && next < runs.size() && !refusals[next].empty(); ++next) {
            goesOn = watch({.input = runs[next].second, .refusal = refusals[next]});
        }
        return goesOn;
    };
    const auto onOutcome = [&](std::size_t /*index*/, JobOutcome outcome) {
        goesOn = watch(judgeRun(runs[next++].second, std::move(outcome), settings.strict, racedObjects_));
        return passRefused();
    };
    const auto onProgress = [&](std::size_t ended, const std::string& /*activity*/) {
        subject_.onProgress(fmt::format("{} ({} of {})", activity, ended + 1, jobs.size()));
    };
    if (passRefused()) {
        runJobs(jobs, settings, {subject_.workers, deadline, onOutcome, onProgress});
    }
}

std::vector<CheckedRun> CheckedRuns::runOriginal() {
    constexpr double shortestLimit = 5;
    const double caseLimit = subject_.file.instantiate(subject_.id, subject_.given).timeoutSeconds;
    settings_ = subject_.run;
    settings_.savesOutputs = false;
    settings_.tracesMismatches = true;
    // Where no comparison can tell that an edit skips the work, the counts of branches do.
    settings_.countsLines = settings_.countsLines || inputs_.oracle == Oracle::None;
    // A kernel that hangs must leave time for the search.
    settings_.timeoutSeconds =
        subject_.run.timeoutSeconds.value_or(std::min(caseLimit, std::max(shortestLimit, subject_.budgetSeconds / 4)));
    std::vector<std::pair<Files, Overrides>> runs{{{}, inputs_.own}};
    if (inputs_.small) {
        runs.emplace_back(Files{}, *inputs_.small);
    }
    std::vector<CheckedRun> outcomes;
    runAll(subject_.id, runs, settings_, std::nullopt, "running the variant as it is",
           [&](CheckedRun run) { return !outcomes.emplace_back(std::move(run)).isClean(); });
    const RunResult& own = outcomes.front().result;
    const double slowest = std::max({own.seconds.checkedKernel, own.seconds.plainKernel, own.seconds.reference});
    if (!outcomes.front().has(Kind::BuildError)) {
        settings_.timeoutSeconds = std::min(*settings_.timeoutSeconds, std::max(2 * shortestLimit, 20 * slowest));
    }
    settings_.countsLines = !outcomes.front().comparesAllOutputs() || inputs_.oracle == Oracle::None;
    settings_.detail = OutputDetail::Summary;
    settings_.tracesMismatches = false;
    originalKinds_ = outcomes.front().kinds();
    uncheckedLaunches_ = own.uncheckedLaunches;
    for (const Finding& error : outcomes.front().errors) {
        if (error.kind == Kind::Race) {
            racedObjects_.insert(error.object);
        }
    }
    return outcomes;
}

std::vector<CheckedRun> CheckedRuns::run(const std::vector<Patch>& patches, const Overrides& input) {
    std::vector<std::pair<Files, Overrides>> runs;
    runs.reserve(patches.size());
    for (const Patch& patch : patches) {
        runs.emplace_back(patch.files(), input);
    }
    std::vector<CheckedRun> outcomes;
    runAll(subject_.id, runs, settings_, subject_.after((1 + validationDeadline) / 2), "checking an edit",
           [&](CheckedRun run) {
               if (run.refusal.empty() && run.result.uncheckedLaunches > 0 && uncheckedLaunches_ == 0) {
                   run.refusal = "the patched kernel cannot be checked";
               }
               outcomes.push_back(std::move(run));
               return true;
           });
    return outcomes;
}

Validation CheckedRuns::validate(const Patch& patch, const std::optional<Overrides>& known) {
    const Files files = patch.files();
    std::vector<std::pair<Files, Overrides>> runs;
    const bool needsOwn = !known || known->asOptions() != inputs_.own.asOptions();
    runs.insert(runs.end(), needsOwn ? 1 : 0, {files, inputs_.own});
    for (const auto* list : {&inputs_.seeds, &inputs_.explored}) {
        for (const Overrides& input : *list) {
            runs.emplace_back(files, input);
        }
    }
    const std::size_t ofOwnSize = runs.size() - inputs_.explored.size();
    const std::size_t legal = runs.size();
    for (const Variation& variation : inputs_.variations) {
        runs.insert(runs.end(), variation.judges() ? 1 : 0, {files, variation.input});
    }
    Validation validation{.holdsOnOwnSize = true};
    std::size_t index = 0;
    runAll(subject_.id, runs, settings_, subject_.after(validationDeadline), "validating a patch", [&](CheckedRun run) {
        const bool isOwn = needsOwn && index == 0;
        const bool isVariation = index >= legal;
        // A scalar that the kernel cannot take shows in the checks, or in elements that nothing writes.
        const bool seemsIllegal = isVariation && run.kinds() != std::set{Kind::Mismatch};
        const bool isOfOwnSize = index++ < ofOwnSize;
        if (!run.refusal.empty() && (isOwn || isCutShort())) {
            validation.isFinished = validation.holdsOnOwnSize = false;
        } else if (run.isClean()) {
            validation.passed.insert(validation.passed.end(), isOwn ? 0 : 1, run.input);
        } else if (seemsIllegal || (!isOwn && isInconclusive(run) && !(isOfOwnSize && run.has(Kind::Mismatch)))) {
            ++validation.inconclusive;
        } else {
            ++validation.failed;
            validation.failsOnScalar = validation.failsOnScalar || isVariation;
            validation.holdsOnOwnSize = validation.holdsOnOwnSize && !isOfOwnSize;
            if (!validation.failure) {
                validation.failure = std::move(run);
            }
        }
        return validation.holdsOnOwnSize;
    });
    validation.isFinished = validation.isFinished && (validation.failure || index == runs.size());
    return validation;
}

std::vector<CheckedRun> CheckedRuns::runForValues(const VariantId& id, const Files& files,
                                                  const std::vector<Overrides>& inputs) const {
    RunSettings settings = settings_;
    settings.detail = OutputDetail::Pictures;
    settings.timeoutSeconds = id.name == subject_.id.name ? settings_.timeoutSeconds : subject_.run.timeoutSeconds;
    std::vector<std::pair<Files, Overrides>> runs;
    runs.reserve(inputs.size());
    for (const Overrides& input : inputs) {
        runs.emplace_back(files, input);
    }
    std::vector<CheckedRun> outcomes;
    runAll(id, runs, settings, subject_.after(validationDeadline), "comparing outputs", [&](CheckedRun run) {
        outcomes.push_back(std::move(run));
        return true;
    });
    return outcomes;
}

bool CheckedRuns::isCutShort() const {
    return Clock::now() > subject_.after(validationDeadline) || interruption() != 0;
}

}  // namespace clcheck::fix
