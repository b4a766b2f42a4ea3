#include "tools/exec/program_verdict.hpp"

#include <algorithm>

#include "tools/exec/sudden_end.hpp"

namespace clcheck {
namespace {

bool isBlamedOnKernel(const std::vector<RunResult>& runs, Kind kind) {
    return std::ranges::any_of(
        runs, [&](const RunResult& run) { return std::ranges::count(run.findings, kind, &Finding::kind) != 0; });
}

}  // namespace

RunResult& hostRunIn(std::vector<RunResult>& runs, const CheckSet& checks) {
    const auto known = std::ranges::find(runs, hostRunName, &RunResult::caseName);
    if (known != runs.end()) {
        return *known;
    }
    RunResult run{.caseName = hostRunName, .variant = "default"};
    run.checks = checks;
    if (!runs.empty()) {
        run.device = runs.front().device;
        run.driver = runs.front().driver;
    }
    return runs.emplace_back(std::move(run));
}

void judgeWholeProgram(std::vector<RunResult>& runs, const CheckSet& checks, const Ending& ending,
                       const std::vector<std::string>& losses) {
    const bool wasCutShort = ending.timedOut || ending.crashed();
    if (ending.status == 0 && losses.empty()) {
        return;
    }
    const std::string reason = ending.status != 0 ? "the program " + ending.inWords() : "clcheck has lost results";
    std::vector<Finding> findings;
    if (wasCutShort && !isBlamedOnKernel(runs, ending.timedOut ? Kind::Timeout : Kind::Crash)) {
        findings.push_back(describeSuddenEnd(ending, hostRunIn(runs, checks)));
    }
    for (const std::string& loss : losses) {
        findings.push_back(findingOf(Rule::LostResults, {}, "the results are incomplete: " + loss));
    }
    if (!findings.empty() || !wasCutShort) {
        RunResult& host = hostRunIn(runs, checks);
        host.findings.insert(host.findings.end(), findings.begin(), findings.end());
        host.reason = host.verdict == Verdict::Fail && findings.empty() ? host.reason + "; " + reason : reason;
        host.verdict = Verdict::Fail;
    }
    withholdPasses(runs, reason);
}

void withholdPasses(std::vector<RunResult>& runs, const std::string& reason) {
    for (RunResult& run : runs) {
        if (run.verdict == Verdict::Pass) {
            run.verdict = Verdict::Skipped;
            run.reason = "no error so far, but " + reason;
        }
    }
}

}  // namespace clcheck
