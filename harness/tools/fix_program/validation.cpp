#include "tools/fix_program/validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/fix_program/blindness.hpp"
#include "tools/fix_program/edit_screen.hpp"

namespace clcheck::fix {
namespace {

using Result = Judgement::Result;

/// Empty when nothing speaks against it.
std::string doubtAbout(const Program& program, const Baseline& baseline, const ProgramEdit& edit, Jobs& jobs) {
    if (edit.source) {
        const auto removesStatement = [&](const TextEdit& part) {
            return part.text.empty() && baseline.sources.files.at(part.file).find(';', part.offset) < part.end();
        };
        if (edit.source->basis == Basis::Search && std::ranges::all_of(edit.source->edits, removesStatement)) {
            return "it only removes a statement";
        }
        if (const auto unused = jobs.run([&] { return baseline.sources.parameterLeftUnused(*edit.source); })) {
            return fmt::format("it leaves the parameter `{}` unused", *unused);
        }
    }
    return jobs.run(
        [&] { return whyCheckIsBlind(program, baseline, planOf(edit, program, baseline), Purpose::Judging); });
}

/// With `Validated` if the checks have nothing against it.
Judgement judgeChecked(const Program& program, const Baseline& baseline, const CheckedProgram& checked) {
    const auto before = errorsOf(baseline.checked.runs);
    const auto after = errorsOf(checked.runs);
    Judgement validation{.result = Result::Validated};
    for (const auto& [key, error] : after) {
        if (!before.contains(key)) {
            return {.reason = fmt::format("it brings a new error: {}", error->message)};
        }
        validation.errorsLeft.push_back(*before.at(key));
    }
    if (baseline.outcome.passes && after.size() == before.size()) {
        return {.reason = "it removes no error"};
    }
    // An error makes the checks change the result.
    if (checked.outcome.isSudden || (after.empty() && !checked.outcome.passes)) {
        return {Result::Sometimes, "under the checks, the program " + verdictInWords(program, checked.outcome)};
    }
    validation.wasChecked = std::ranges::any_of(checked.runs, &RunResult::checkedLaunches);
    return validation;
}

}  // namespace

Judgement validate(const Program& program, const Baseline& baseline, const ProgramEdit& edit, Jobs& jobs) {
    program.onProgress("validating an edit");
    const auto runEdited = [&] {
        return runPlain(program, planOf(edit, program, baseline), baseline.compileSeconds, Purpose::Judging);
    };
    const Outcome first = jobs.run(runEdited);
    if (!first.passes) {
        return {.reason = "with the real edit, the program " + verdictInWords(program, first)};
    }
    Judgement validation = judgeChecked(program, baseline, jobs.run([&] {
        return runChecked(program, planOf(edit, program, baseline), baseline.checkedSeconds, false);
    }));
    for (int run = 1; run < validatingRuns && validation.result == Result::Validated; ++run) {
        if (const Outcome again = jobs.run(runEdited); !again.passes) {
            validation = {Result::Sometimes, "in another run, the program " + verdictInWords(program, again)};
        }
    }
    if (validation.result == Result::Refused) {
        return validation;
    }
    // The pass may be none of the edit's doing.
    constexpr int runsOnSuspicion = 6;
    requireSteadyVerdict(
        program, baseline, jobs,
        baseline.outcome.timedOut ? 0 : (validation.result == Result::Sometimes ? runsOnSuspicion : 1));
    if (validation.result == Result::Validated) {
        validation.reason = doubtAbout(program, baseline, edit, jobs);
        validation.result = validation.reason.empty() ? Result::Validated : Result::Doubtful;
    }
    return validation;
}

}  // namespace clcheck::fix
