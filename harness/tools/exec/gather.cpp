#include "tools/exec/gather.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "core/support/text.hpp"
#include "diagnose/suppress/silence.hpp"
#include "intercept/session/kernel_log.hpp"
#include "reports/checks_made.hpp"
#include "reports/coverage.hpp"
#include "tools/exec/failed_work.hpp"
#include "tools/exec/host_run.hpp"
#include "tools/exec/places/program_places.hpp"
#include "tools/exec/places/source_names.hpp"

namespace clcheck {
namespace {

std::string launchCount(std::uint64_t count) {
    return grouped(count) + (count == 1 ? " launch" : " launches");
}

Finding interruptedLaunch(const Ending& ending, const LoggedKernel& kernel) {
    const std::uint64_t count = kernel.running + kernel.uncollected;
    if (ending.timedOut || (ending.crashed() && kernel.running != 0)) {
        return findingOf(ending.timedOut ? Rule::Timeout : Rule::Crash, {},
                         fmt::format("the program {} during a checked launch of this kernel", ending.inWords()));
    }
    Finding finding =
        findingOf(Rule::UncheckedKernel, {},
                  fmt::format("the process ended before the findings of {} could be read", launchCount(count)));
    finding.count = count;
    return finding;
}

void mergeLaunches(RunResult& run, const RunResult& more, bool countsLines) {
    std::map<std::string, std::size_t> indexBySite;
    for (const Finding& finding : run.findings) {
        indexBySite.emplace(siteOf(finding), indexBySite.size());
    }
    for (const Finding& finding : more.findings) {
        const auto [site, isNew] = indexBySite.emplace(siteOf(finding), run.findings.size());
        if (isNew) {
            run.findings.push_back(finding);
        } else {
            run.findings[site->second].count += finding.count;
        }
    }
    run.sources.insert(more.sources.begin(), more.sources.end());
    run.assumptions.insert(more.assumptions.begin(), more.assumptions.end());
    addCoverage(run.coverage, more.coverage, countsLines);
    run.checkedLaunches += more.checkedLaunches;
    run.provenLaunches += more.provenLaunches;
    run.rememberedLaunches += more.rememberedLaunches;
    run.uncheckedLaunches += more.uncheckedLaunches;
    run.seconds.instrument += more.seconds.instrument;
    run.seconds.build += more.seconds.build;
    run.seconds.checkedKernel += more.seconds.checkedKernel;
}

void judgeKernel(RunResult& run, bool strict) {
    judgeFindings(run, strict);
    if (run.verdict == Verdict::Pass && run.checkedLaunches == 0) {
        run.verdict = Verdict::Skipped;
        run.reason = run.findings.empty() && run.silenced.empty() ? "left out by --kernels or --launches"
                                                                  : "it could not be checked";
    }
}

void nameVariants(std::vector<RunResult>& runs) {
    std::map<std::pair<std::string, std::string>, int> namesakes;
    for (RunResult& run : runs) {
        const int number = ++namesakes[{run.caseName, run.device}];
        run.variant = number == 1 ? "default" : fmt::format("source-{}", number);
    }
}

}  // namespace

RunResult& kernelRunIn(std::vector<RunResult>& runs, const RunResult& examined, const CheckSet& checks) {
    const auto known = std::ranges::find_if(runs, std::bind_front(isSameKernel, std::cref(examined)));
    return known != runs.end() ? *known
                               : runs.emplace_back(RunResult{.caseName = examined.caseName,
                                                             .variant = "default",
                                                             .device = examined.device,
                                                             .driver = examined.driver,
                                                             .checks = checks,
                                                             .mainSource = examined.mainSource,
                                                             .sourceDirectory = examined.sourceDirectory});
}

bool isSameKernel(const RunResult& one, const RunResult& other) {
    const auto agrees = [&](const auto& source) {
        const auto counterpart = other.sources.find(source.first);
        return counterpart == other.sources.end() || counterpart->second == source.second;
    };
    return one.caseName == other.caseName && one.device == other.device && one.mainSource == other.mainSource &&
           std::ranges::all_of(one.sources, agrees);
}

void judgeFindings(RunResult& run, bool strict) {
    const auto failures = std::ranges::count_if(
        run.findings, [&](const Finding& finding) { return strict || finding.severity == Severity::Error; });
    if (failures != 0) {
        run.verdict = Verdict::Fail;
        run.reason = counted(failures, strict ? "finding" : "error") + (strict ? ", under --strict" : "");
    }
}

std::vector<RunResult> gatherResults(std::vector<LoggedKernel> kernels, const Session& session,
                                     const std::vector<std::string>& command, const Ending& ending,
                                     const std::vector<Suppression>& suppressions) {
    SourceNamer namer(command);
    ProgramPlaces places(namer);
    std::vector<RunResult> runs;
    for (LoggedKernel& kernel : kernels) {
        RunResult& run = kernel.run;
        if (kernel.running + kernel.uncollected != 0) {
            run.uncheckedLaunches += kernel.running + kernel.uncollected;
            run.findings.push_back(interruptedLaunch(ending, kernel));
            run.findings.back().notes.push_back({"the kernel is last launched here", kernel.lastLaunch});
        }
        if (run.checkedLaunches + run.uncheckedLaunches == 0) {
            continue;  // The driver refused every launch.
        }
        namer.rename(run);
        const auto same = std::ranges::find_if(runs, [&](const RunResult& other) { return isSameKernel(run, other); });
        same == runs.end() ? runs.push_back(std::move(run)) : mergeLaunches(*same, run, session.countsLines);
    }
    for (RunResult& run : runs) {
        std::ranges::stable_sort(run.findings, {}, [](const Finding& finding) {
            return std::tie(finding.location.file, finding.location.line, finding.location.column);
        });
        run.checks = session.checks;
        // A suppression may count lines in the text that OpenCL was given, or in the file that the text came from.
        silence(run, run.caseName, suppressions);
        places.locate(run);
        silence(run, run.caseName, suppressions);
        judgeKernel(run, session.strict);
    }
    forgetLinesRunElsewhere(runs);
    nameVariants(runs);
    return runs;
}

bool hasHostFindings(const Session& session) {
    return !readHostLogs(session.findingFolder()).empty() || !hostTypeFindings(session, {}).records.empty();
}

std::string addHostRun(std::vector<RunResult>& runs, const std::vector<LoggedKernel>& kernels,
                       const HostTypeFindings& types, const Session& session, const std::vector<std::string>& command,
                       bool gotNowhere, const std::vector<Suppression>& suppressions) {
    std::vector<HostRecord> records = readHostLogs(session.findingFolder());
    std::ranges::copy(types.records, std::back_inserter(records));
    for (RunResult& kernel : runs) {
        if (types.kernelsWithUnknowns.contains(kernel.caseName)) {
            kernel.assumptions.emplace(nameOf(Kind::Reinterpretation),
                                       "data whose type neither debug information nor NumPy tells has the kernel's");
        }
    }
    HostRun host = gatherHostRun(std::move(records), kernels, gotNowhere, command);
    RunResult& run = host.run;
    std::string undone = session.checks.has(Rule::FailedCall) ? "" : refusedKernelInWords(kernels);
    if (run.findings.empty()) {
        return undone;
    }
    run.device = runs.empty() ? "" : runs.front().device;
    run.driver = runs.empty() ? "" : runs.front().driver;
    run.checks = session.checks;
    silence(run, run.caseName, suppressions);
    judgeFindings(run, session.strict);
    for (const Finding& failure : host.undoneWork) {
        const auto isIt = [&](const Finding& finding) { return siteOf(finding) == siteOf(failure); };
        undone = undone.empty() && std::ranges::any_of(run.findings, isIt) ? undoneWorkInWords(failure) : undone;
    }
    for (const Selector& lost : checksLostIn(run)) {
        for (RunResult& kernel : runs) {
            kernel.checks.remove(lost);
        }
    }
    runs.insert(host.comesFirst ? runs.begin() : runs.end(), std::move(run));
    return undone;
}

std::string coverageLine(const std::vector<RunResult>& runs) {
    std::uint64_t checkedKernels = 0;
    std::uint64_t checked = 0;
    std::uint64_t unchecked = 0;
    for (const RunResult& run : runs) {
        checkedKernels += run.checkedLaunches != 0 ? 1 : 0;
        checked += run.checkedLaunches;
        unchecked += run.uncheckedLaunches;
    }
    return fmt::format("clcheck: {} and {} checked; {} and {} not checked", counted(checkedKernels, "kernel"),
                       launchCount(checked), counted(runs.size() - checkedKernels, "kernel"), launchCount(unchecked));
}

}  // namespace clcheck
