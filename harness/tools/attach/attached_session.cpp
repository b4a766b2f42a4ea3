#include "tools/attach/attached_session.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "diagnose/causes/causes.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "reports/unmatched_suppressions.hpp"
#include "tools/exec/add_mismatches.hpp"
#include "tools/exec/add_non_finite.hpp"
#include "tools/exec/child_environment.hpp"
#include "tools/exec/gather.hpp"
#include "tools/exec/loader_substitution.hpp"

namespace clcheck {
namespace {

Environment ownEnvironment() {
    Environment variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        const std::size_t sign = text.find('=');
        variables.emplace(text.substr(0, sign), text.substr(sign + 1));
    }
    return variables;
}

bool hasNothing(const RunResult& run) {
    return run.findings.empty() && run.silenced.empty();
}

}  // namespace

AttachedSession::AttachedSession(AttachOptions options) : options_(std::move(options)) {
    const auto outer = inheritedSession();
    ownFolder_ = outer ? nullptr : std::make_unique<TemporaryDirectory>();
    folder_ = std::make_unique<AttachedFolder>(outer ? outer->findingFolder() : ownFolder_->path());
    session_ = outer.value_or(Session{});
    session_.attachedFolder = folder_->path();
    session_.strict = session_.strict || options_.strict;
    session_.announcesErrors = false;
    session_.keepsLineages = true;
    for (const Selector& unwanted : options_.checks.complement().members()) {
        session_.checks.remove(unwanted);
    }
    if (!outer && !options_.hasHeapHook) {
        session_.checks.remove(Rule::HostOverrun);
        session_.checks.remove(Rule::FreedInUse);
    }
    outer ? join() : open();
    // The replays in this process are not the program's.
    unsetenv("CLCHECK_SESSION");
}

void AttachedSession::open() {
    const Environment before = ownEnvironment();
    loader_ = chooseLoader(options_.loader);
    hasLoader_ = !loader_.empty();
    // Python's wheels bring a loader that supports layers, and that may be alone in finding their drivers.
    if (options_.loader.empty() && isUsualLoader(loader_)) {
        loader_.clear();
    }
    openSession(session_, ownFolder_->path(), options_.suppressions);
    variables_ = layerVariables(session_, loader_, options_.hasHeapHook);
    std::ranges::set_difference(ownEnvironment(), before, std::inserter(variables_, variables_.end()));
}

void AttachedSession::join() {
    std::vector<Suppression> inherited = readSuppressions({session_.suppressionFile()});
    // The workers of a test runner have its options too, and an entry that is there twice covers twice as much.
    std::erase_if(options_.suppressions,
                  [&](const Suppression& own) { return std::ranges::count(inherited, own) != 0; });
    if (!options_.suppressions.empty()) {
        appendSuppressions(session_.suppressionFile(), options_.suppressions);
    }
    inheritsSuppressions_ = !inherited.empty();
    options_.suppressions.insert(options_.suppressions.begin(), inherited.begin(), inherited.end());
    variables_ = variablesOf(session_);
}

std::vector<std::string> AttachedSession::unmatchedSuppressions(const SessionResults& results) const {
    return inheritsSuppressions_ ? std::vector<std::string>{}
                                 : unmatchedSuppressionsInWords(results.runs, options_.suppressions);
}

Examination AttachedSession::examination() const {
    // An outer `exec` may want a page, whatever this process writes.
    return {.detail = OutputDetail::Pictures, .compares = options_.checks.has(Kind::Mismatch)};
}

std::vector<RunResult> AttachedSession::gatherNew(bool hasProcessEnded) const {
    Session taken = session_;
    taken.attachedFolder = folder_->takeFindings(hasProcessEnded);
    std::vector<std::string> command = options_.command;
    command.push_back(test.file);
    std::vector<LoggedKernel> faulty = readFaultyKernelLogs(taken);
    for (LoggedKernel& kernel : faulty) {
        kernel.running = kernel.uncollected = 0;  // They may yet end.
    }
    std::vector<RunResult> runs;
    if (!faulty.empty()) {
        runs = gatherResults(std::move(faulty), taken, command, {}, options_.suppressions);
    }
    if (hasHostFindings(taken)) {
        const std::vector<LoggedKernel> kernels = readKernelLogs(taken);
        addHostRun(runs, kernels, hostTypeFindings(taken, kernels), taken, command, false, options_.suppressions);
    }
    addNonFinite(runs, taken, command, options_.suppressions);
    addMismatches(runs, taken, command, examination(), options_.suppressions);
    std::erase_if(runs, hasNothing);
    findProgramCauses(runs);
    return runs;
}

std::vector<RunResult> AttachedSession::take(Telling telling, bool hasProcessEnded) {
    std::vector<RunResult> runs = gatherNew(hasProcessEnded);
    for (RunResult& run : runs) {
        run.test = test.id;
        run.reproduce = test.reproduce;
        for (const Finding& finding : run.findings) {
            seenSites_.insert(siteIn(run, finding));
        }
        // A script may repeat one fault for hours.
        if (!test.id.empty() || keptRuns_.insert(static_cast<char>(telling) + sitesOf(run)).second) {
            folder_->keep({run, telling});
        }
    }
    return runs;
}

std::vector<RunResult> AttachedSession::takeUnseen() {
    std::vector<RunResult> runs = gatherNew(true);
    std::erase_if(runs, [&](const RunResult& run) {
        return std::ranges::all_of(run.findings,
                                   [&](const Finding& finding) { return seenSites_.contains(siteIn(run, finding)); });
    });
    for (const RunResult& run : runs) {
        folder_->keep({run, Telling::Untold});
    }
    return runs;
}

void AttachedSession::noteSuddenEnd() {
    take(Telling::Untold, true);
    if (test.id.empty()) {
        return;
    }
    RunResult run{.caseName = hostRunName, .verdict = Verdict::Fail, .reason = "the process ended in this test"};
    run.findings = {findingOf(Rule::Crash, {}, "the process ended before this test was over")};
    run.checks = session_.checks;
    run.test = test.id;
    run.reproduce = test.reproduce;
    findCauses(run);
    folder_->keep({run, Telling::Untold});
}

SessionResults AttachedSession::finish(int status) {
    leave();
    SessionResults results;
    results.session = session_;
    results.examination = examination();
    results.ending.status = status;
    results.gather(options_.command, options_.suppressions, hasLoader_);
    return results;
}

std::string siteIn(const RunResult& run, const Finding& finding) {
    std::string site = run.caseName + " " + siteOf(finding);
    // Its own place is the buffer's parameter, and the expectation's is in a note.
    if (finding.kind == Kind::Mismatch) {
        for (const Note& note : finding.notes) {
            site += note.role == NoteRole::Call ? fmt::format(" {}:{}", note.location.file, note.location.line) : "";
        }
    }
    return site;
}

std::string sitesOf(const RunResult& run) {
    std::string sites;
    for (const auto* findings : {&run.findings, &run.silenced}) {
        for (const Finding& finding : *findings) {
            sites += siteIn(run, finding) + "\n";
        }
        sites += "\n";
    }
    return sites;
}

}  // namespace clcheck
