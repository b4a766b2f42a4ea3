#include "tools/fix_program/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "tools/fix_program/blindness.hpp"

namespace clcheck::fix {
namespace {

std::string withLastOutput(const std::string& message, const Outcome& outcome) {
    return outcome.lastOutput.empty() ? message : message + "; its output ends with:\n" + outcome.lastOutput;
}

void requireUsableRun(const Program& program, const Outcome& first) {
    if (first.timedOut && !program.options.timeout) {
        throw Error(
            fmt::format("the program has not ended after {:.0f} s; give it a smaller input or a larger --budget, "
                        "or if it hangs, say with --timeout how long a right run takes at most",
                        first.seconds));
    }
    if (!first.hasLoadedLayer) {
        // A shell tells by these that it could not run a command.
        const bool cannotStart = first.status == 126 || first.status == 127;
        throw Error(withLastOutput(cannotStart ? "the program cannot start: it " + first.ending
                                               : "the program " + first.ending + " before clcheck saw an OpenCL call",
                                   first));
    }
    if (program.hasExpectations && !first.expectations.trouble.empty()) {
        throw Error(first.expectations.trouble + "; it cannot judge an edit, and 'clcheck exec' shows its line");
    }
    if (first.matchedLine && (first.status != 0)) {
        throw Error(fmt::format(
            "--passes-if matches `{}` although the program {}; give a pattern that only a right result matches",
            *first.matchedLine, first.ending));
    }
}

void requireSameVerdict(const Program& program, const Outcome& first, const Outcome& other) {
    if (first.passes != other.passes) {
        throw Error(
            fmt::format("the program is flaky, so its verdict says nothing about an edit: unchanged, it passes in one "
                        "run and {} in "
                        "another; 'clcheck exec' finds races, missing waits and uninitialised memory, and a fixed seed "
                        "keeps random "
                        "inputs equal{}",
                        verdictInWords(program, first.passes ? other : first),
                        program.workers > 1 ? "; if two runs at once disturb each other, pass --jobs 1" : ""));
    }
}

}  // namespace

std::string verdictInWords(const Program& program, const Outcome& outcome) {
    if (outcome.isSudden || (!program.pattern && outcome.status != 0)) {
        return outcome.ending;
    }
    if (program.pattern) {
        return outcome.matchedLine ? "printed `" + *outcome.matchedLine + "`"
                                   : "printed nothing that matches `" + *program.pattern + "`";
    }
    return outcome.passes ? "exited with status 0 and failed no expectation" : "failed an expectation";
}

void requireSteadyVerdict(const Program& program, const Baseline& baseline, Jobs& jobs, int runs) {
    for (int run = 0; run < runs; ++run) {
        requireSameVerdict(program, baseline.outcome,
                           jobs.run([&] { return runPlain(program, {}, baseline.compileSeconds, Purpose::Judging); }));
    }
}

Baseline examineProgram(Program& program, Jobs& jobs) {
    program.onProgress("running the program");
    const auto& timeout = program.options.timeout;
    const auto runFirst = [&] {
        return runPlain(program, {}, timeout.value_or(std::max(program.budgetSeconds, 60.0)), Purpose::Judging);
    };
    Baseline baseline{jobs.run(runFirst)};
    if (const Expectations& seen = baseline.outcome.expectations; !program.pattern && seen.met + seen.unmet != 0) {
        program.hasExpectations = true;
        baseline.outcome = jobs.run(runFirst);
    }
    const Outcome& first = baseline.outcome;
    requireUsableRun(program, first);
    program.onStep("unchanged, the program " + verdictInWords(program, first));
    baseline.compileSeconds = timeout.value_or(15 + 5 * first.seconds);
    baseline.checkedSeconds = first.timedOut ? 2 * first.seconds : 60 + 30 * first.seconds;

    program.onProgress("looking for faults and suspects");
    jobs.start([&] { return runChecked(program, {}, baseline.checkedSeconds, !first.passes); },
               [&](CheckedProgram checked) { baseline.checked = std::move(checked); });
    if (program.workers == 1) {
        jobs.awaitAll();
    }
    baseline.calls =
        jobs.run([&] { return runPlain(program, {.records = true}, baseline.compileSeconds, Purpose::Screening); })
            .calls;
    if (std::ranges::count(baseline.calls, CallKind::Launch, &SeenCall::kind) == 0) {
        throw Error(
            withLastOutput("the program launches no kernel, so there is nothing to edit; 'clcheck exec' "
                           "explains calls that fail. It " +
                               first.ending,
                           first));
    }
    const Outcome warm = jobs.run([&] { return runPlain(program, {}, baseline.compileSeconds, Purpose::Judging); });
    requireSameVerdict(program, first, warm);
    baseline.runSeconds = timeout.value_or(3 + 5 * warm.seconds);
    requireSteadyVerdict(program, baseline, jobs, first.timedOut ? 0 : 2);
    baseline.sources = jobs.run([&] { return readKernelSources(baseline.calls); });
    baseline.nans = first.timedOut ? 0 : jobs.run([&] { return countNans(program, baseline, {}, Purpose::Screening); });
    jobs.awaitAll();
    return baseline;
}

std::map<std::string, const Finding*> errorsOf(const std::vector<RunResult>& runs) {
    std::map<std::string, const Finding*> errors;
    for (const RunResult& run : runs) {
        for (const Finding& finding : run.findings) {
            if (finding.severity == Severity::Error && finding.kind != Kind::Mismatch && finding.rule) {
                errors.emplace(fmt::format("{} {}", run.caseName, static_cast<int>(*finding.rule)), &finding);
            }
        }
    }
    return errors;
}

}  // namespace clcheck::fix
