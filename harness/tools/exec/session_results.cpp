#include "tools/exec/session_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/support/text.hpp"
#include "diagnose/causes/causes.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "driver/devices/drivers.hpp"
#include "intercept/session/layer_health.hpp"
#include "reports/checks_made.hpp"
#include "tools/exec/add_mismatches.hpp"
#include "tools/exec/add_non_finite.hpp"
#include "tools/exec/gather.hpp"
#include "tools/exec/program_verdict.hpp"

namespace clcheck {
namespace {

/// Empty when the run says something about the program.
std::string whyNothingIsKnown(const LayerHealth& health, const std::vector<RunResult>& runs, const CheckSet& checks,
                              bool hasLoader) {
    if (!health.hasLoaded()) {
        return std::string("the layer never loaded: the program made no OpenCL call, ") +
               (hasLoader ? "found no OpenCL platform, cleared its environment or has a loader of its own"
                          : "or its loader ignores OPENCL_LAYERS; install ocl-icd 2.3 or later (ocl-icd-libopencl1)");
    }
    if (runs.empty()) {
        return "the program launched no kernel";
    }
    const bool isAllLeftOut = std::ranges::all_of(runs, [](const RunResult& run) {
        return run.checkedLaunches == 0 && run.findings.empty() && run.silenced.empty();
    });
    if (isAllLeftOut) {
        return "--kernels and --launches leave out every launch";
    }
    const bool wantsKernelChecks = std::ranges::any_of(checks.members(), isKernelCheck, &Selector::kind);
    const bool isNoneChecked = std::ranges::all_of(runs, std::logical_not(), &RunResult::checkedLaunches);
    return wantsKernelChecks && isNoneChecked ? "no launch could be checked" : "";
}

bool hasError(const RunResult& run) {
    return std::ranges::count(run.findings, Severity::Error, &Finding::severity) != 0;
}

/// A kernel that has findings in a test must not also pass as a whole.
void putTestRunsFirst(std::vector<RunResult>& runs, const std::vector<TestRun>& testRuns) {
    const auto kernelOf = [](const RunResult& run) { return std::array{run.caseName, run.device, run.mainSource}; };
    std::set<std::array<std::string, 3>> kernels;
    std::map<std::array<std::string, 3>, int> namesakes;
    std::vector<RunResult> all;
    all.reserve(testRuns.size() + runs.size());
    for (const TestRun& one : testRuns) {
        RunResult& run = all.emplace_back(one.run);
        kernels.insert(kernelOf(run));
        const int number = ++namesakes[{run.caseName, run.device, run.test}];
        run.variant = run.test.empty() ? "outside tests" : run.test;
        run.variant += number == 1 ? "" : fmt::format(" ({})", number);
    }
    for (RunResult& run : runs) {
        if (run.verdict == Verdict::Fail || !run.findings.empty() || !kernels.contains(kernelOf(run))) {
            all.push_back(std::move(run));
        }
    }
    runs = std::move(all);
}

}  // namespace

void openSession(Session& session, const std::filesystem::path& folder, const std::vector<Suppression>& suppressions) {
    session.folder = std::filesystem::absolute(folder);
    // Only a case has roles. A run gets `mismatch` back with its first expectation that fails.
    for (const Kind kind : {Kind::UnwrittenOutput, Kind::Mismatch}) {
        session.checks.remove(kind);
    }
    const LayerHealth roomForTrouble(session);
    appendSuppressions(session.suppressionFile(), suppressions);
    setDriverVariables();
}

void SessionResults::gather(const std::vector<std::string>& command, const std::vector<Suppression>& suppressions,
                            bool hasLoader) {
    const LayerHealth health(session);
    testRuns = collectTestRuns(session.findingFolder());
    kernels = readKernelLogs(session);
    runs = gatherResults(kernels, session, command, ending, suppressions);
    const auto losses = health.messages(Trouble::LostResults);
    whyUnknown_ = losses.empty() ? whyNothingIsKnown(health, runs, session.checks, hasLoader) : losses.front();
    coverage = coverageLine(runs);
    hostTypes = hostTypeFindings(session, kernels);
    const std::string undoneWork =
        addHostRun(runs, kernels, hostTypes, session, command, runs.empty() || ending.status != 0, suppressions);
    addNonFinite(runs, session, command, suppressions);
    addMismatches(runs, session, command, examination, suppressions);
    if (const std::uint64_t met = metExpectationsOf(session); met != 0 && examination.compares) {
        coverage += fmt::format("; {} met", counted(met, "expectation"));
    }
    const bool hasErrors =
        std::ranges::any_of(runs, hasError) || std::ranges::any_of(testRuns, hasError, &TestRun::run);
    // An error says something, also when it is why nothing was launched or checked.
    isTelling = whyUnknown_.empty() || (losses.empty() && hasErrors);
    judgeWholeProgram(runs, health.hasLoaded() ? session.checks : CheckSet::none(), ending, losses);
    findProgramCauses(runs);
    putTestRunsFirst(runs, testRuns);
    if (ending.status != 0) {
        withholdPasses(runs, "the program " + ending.inWords());
    }
    if (!undoneWork.empty() || !whyUnknown_.empty()) {
        withholdPasses(runs, undoneWork.empty() ? whyUnknown_ : undoneWork);
    }

    if (ending.leftProcesses) {
        warnings_.emplace_back("the program has left processes running; their further launches are not reported");
    }
    std::ranges::copy(health.messages(Trouble::Harmless), std::back_inserter(warnings_));
    if (!undoneWork.empty()) {
        warnings_.push_back(undoneWork);
    }
}

std::string SessionResults::remarks() const {
    std::string text;
    for (const std::string& warning : warnings_) {
        text += fmt::format("clcheck: warning: {}\n", warning);
    }
    return whyUnknown_.empty() ? text : fmt::format("{}clcheck: error: {}\n", text, whyUnknown_);
}

}  // namespace clcheck
