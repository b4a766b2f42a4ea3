#include "tools/cli/trace_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/process/interruption.hpp"
#include "reports/outcome.hpp"
#include "reports/terminal_trace.hpp"
#include "tools/cli/case_options.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/cli/trace_options.hpp"
#include "tools/cli/trace_program_command.hpp"
#include "tools/run/reproduce_command.hpp"

namespace clcheck {
namespace {

struct TraceOptions : CaseOptions {
    std::string path;
    TraceRequest request;
};

void parseTraceOptions(Command& command, TraceOptions& options) {
    command.positional("CASE", "A case file, or the folder that holds it", options.path);
    addTraceOptions(command, options.request);
    addKernelOptions(command, options.bareKernel);
    addCaseOptions(command, options);
    addInputOptions(command, options.selection.overrides);
    command.footer(
        "For a program in place of a case, see 'clcheck trace --help --'.\n"
        "Exit status: 0 there is a trace, whether or not the variant is right; 2 there is none.");
    command.parse();
    checkTraceOptions(options.request);
}

std::vector<Job> jobsToTrace(const TraceOptions& options) {
    const CaseFile file = openOnlyCase("trace", options.path, options.bareKernel);
    VariantPicker picker(options.selection);
    std::vector<Variant> variants;
    for (const VariantId& id : picker.pick(file)) {
        variants.push_back(picker.instantiate(file, id));
    }
    picker.requireVariantsKnown();
    picker.requireSettingsKnown();
    std::vector<Job> jobs;
    for (const DeviceChoice& device : chooseDevices(options.device)) {
        for (const Variant& variant : variants) {
            jobs.push_back({variant, device,
                            reproduceCommand(variant, options.selection.overrides, options.reproduceOptions(device))});
        }
    }
    return jobs;
}

std::string whyNotTraced(const RunResult& run) {
    if (run.verdict == Verdict::Skipped) {
        return "it was skipped: " + run.reason;
    }
    const auto isFatal = [](const Finding& finding) {
        return finding.kind == Kind::BuildError || finding.kind == Kind::LaunchError || finding.kind == Kind::Crash ||
               finding.kind == Kind::Timeout;
    };
    if (std::ranges::any_of(run.findings, isFatal)) {
        return "it does not run to its end";
    }
    return fmt::format("{}; choose with --element or --work-item", std::ranges::any_of(run.outputs, wasCompared)
                                                                       ? "no mismatch is reported"
                                                                       : "no output is compared");
}

}  // namespace

int traceCommand(Command& command) {
    if (std::ranges::count(command.arguments(), "--") != 0) {
        return traceProgramCommand(command);
    }
    TraceOptions options;
    parseTraceOptions(command, options);
    checkReportFiles(options.reports);
    const std::vector<Job> jobs = jobsToTrace(options);
    RunSettings settings = options.settings();
    settings.savesOutputs = false;
    settings.trace = options.request;

    ProgressLine progress;
    const TerminalStyle style = terminalStyleFor(STDOUT_FILENO, options.reports.allSites);
    std::vector<RunResult> results;
    std::vector<std::string> obstacles;
    bool hasTrace = false;
    const auto keep = [&](std::size_t, JobOutcome outcome) {
        const RunResult& run = results.emplace_back(std::move(outcome.result));
        if (outcome.error.empty()) {
            progress.print(renderRun(run, style) + renderTraces(run, style));
        }
        hasTrace = hasTrace || !run.trace.subject.empty();
        if (run.trace.subject.empty()) {
            obstacles.push_back(fmt::format("{} has no trace: {}", runName(run),
                                            outcome.error.empty() ? whyNotTraced(run) : outcome.error));
        }
        return true;
    };
    const auto show = [&](std::size_t, const std::string& activity) { progress.show(activity); };
    deferInterruption();
    runJobs(jobs, settings, {.workers = options.workers, .onOutcome = keep, .onProgress = show});
    progress.print("");
    for (const std::string& obstacle : obstacles) {
        hasTrace ? progress.print(obstacle + "\n") : printError(obstacle);
    }
    writeReports(results, options.reports);
    if (interruption() != 0) {
        return 128 + interruption();
    }
    return hasTrace ? exitPassed : exitUnable;
}

}  // namespace clcheck
