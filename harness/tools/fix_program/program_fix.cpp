#include "tools/fix_program/program_fix.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/cache.hpp"
#include "core/support/text.hpp"
#include "tools/exec/program_verdict.hpp"
#include "tools/fix_program/host_edit.hpp"

namespace clcheck::fix {
namespace {

constexpr std::size_t mostOfEachList = 4;

bool isInCache(const std::filesystem::path& file) {
    for (auto folder = std::filesystem::absolute(file); folder != folder.parent_path(); folder = folder.parent_path()) {
        if (isCacheFolder(folder)) {
            return true;
        }
    }
    return false;
}

/// Leaves `result.files` empty when no file of the user's has all the text that changes.
void addPatch(ProgramFix& result, Fix& fix, const Candidate& candidate, const Baseline& baseline,
              const EditPlaces& places) {
    const std::string file = places.ofKernelLine(candidate.edits.front().file, candidate.line).file;
    if (!places.sources().contains(file) || !std::filesystem::is_regular_file(file) || isInCache(file)) {
        return;
    }
    const Files originals{{file, withoutByteOrderMark(places.sources().at(file))}};
    Candidate inHost{.message = candidate.message};
    for (const TextEdit& edit : candidate.edits) {
        const auto moved = editInHost(edit, baseline.sources.files.at(edit.file), file, originals.at(file));
        if (!moved) {
            return;
        }
        inHost.edits.push_back(*moved);
    }
    const Patch patch = Patch(originals).with({inHost});
    fix.patch = result.files.emplace(patch, originals, std::filesystem::current_path()).diff();
    const FixEdit named = fix.edits.front();
    fix.edits = patch.describe();
    // One line of a kernel can be many of the host's, and the patch knows which.
    const TextEdit& first = candidate.edits.front();
    const bool isOnNamedLine =
        candidate.line ==
        1 + std::ranges::count(std::string_view(baseline.sources.files.at(first.file)).substr(0, first.offset), '\n');
    if (!isOnNamedLine && std::ranges::none_of(fix.edits, [&](const FixEdit& edit) {
            return edit.location.line == named.location.line;
        })) {
        fix.edits.insert(fix.edits.begin(), named);
    }
}

std::string testsInWords(const Program& program, const Baseline& baseline, const JudgedEdit& offer, bool hasPatch) {
    const Judgement& validation = offer.validation;
    const std::string checks = !validation.wasChecked ? "no launch could be checked"
                               : baseline.outcome.passes && !validation.errorsLeft.empty()
                                   ? "the checks find fewer errors"
                               : validation.errorsLeft.empty() ? "the checks find no error"
                                                               : "the checks find no new error";
    const char* how = !offer.edit.source
                          ? "clcheck changed the call as the program ran, and has no patch for the host: "
                            "carry the change over yourself."
                      : hasPatch ? "The driver was given the edited kernel; the host was not rebuilt."
                                 : "There is no patch, since none of your files has this text as it is: carry the "
                                   "change over to what generates it.";
    return fmt::format(
        "With this edit the program {} in {} of {} runs, and {}. That tests one input, the program's own, by {}, so "
        "read "
        "the edit: another may be what was meant. {}",
        baseline.outcome.passes ? "still passes" : "passes", validatingRuns, validatingRuns, checks,
        program.pattern ? "what it prints" : "its status and expectations", how);
}

std::string failureInWords(const Baseline& baseline, const ProgramSearch& search) {
    const bool lacksSource = std::ranges::any_of(baseline.calls, [&](const SeenCall& call) {
        return call.kind == CallKind::Launch && baseline.sources.signatureOf(call) == nullptr;
    });
    return fmt::format(
        "None of {} {}{}.{}{}", counted(search.tried, "edit"),
        baseline.outcome.passes ? "removes an error and keeps the program passing" : "makes the program pass",
        search.guesses.empty() ? "" : " beyond doubt",
        search.tried < search.listed
            ? fmt::format(" The time ran out with {} left; --budget gives more.", grouped(search.listed - search.tried))
            : "",
        lacksSource
            ? " Kernels that were linked, or loaded from a binary whose source clcheck has not seen, were not edited."
            : "");
}

void addOtherEdits(Fix& fix, const Baseline& baseline, const ProgramSearch& search) {
    const auto add = [&](const ProgramEdit& edit, const std::string& before, const std::string& after = {}) {
        const Note line = search.places->linesOf(edit).front();
        fix.left.push_back({before + line.message + after, line.location});
    };
    const auto firstOf = [](const auto& list) { return std::span(list).first(std::min(list.size(), mostOfEachList)); };
    // Those on other lines say the most.
    std::vector<ProgramEdit> alternatives = search.alternatives;
    std::ranges::stable_sort(alternatives, {}, [&](const ProgramEdit& edit) {
        return search.offer && search.places->linesOf(edit).front().location ==
                                   search.places->linesOf(search.offer->edit).front().location;
    });
    for (const ProgramEdit& edit : firstOf(alternatives)) {
        add(edit, "this passed too, in a run without the checks: ");
    }
    if (search.offer) {
        for (const Finding& error : search.offer->validation.errorsLeft) {
            fix.left.push_back({"an error of this sort stays: " + error.message, error.location});
        }
        return;
    }
    for (const auto& [edit, validation] : firstOf(search.guesses)) {
        const bool isFlaky = validation.result == Judgement::Result::Sometimes;
        add(edit, isFlaky ? "the program is flaky with this edit: " : "a guess: ",
            (isFlaky ? "; it passed, but " : "; it passes, but ") + validation.reason);
    }
    for (const auto& [wrong, edit] : firstOf(search.closest)) {
        add(edit, "",
            fmt::format("; that leaves {} of {} wrong", grouped(wrong),
                        counted(baseline.outcome.expectations.wrongElements, "element")));
    }
    for (const Suspect& suspect : firstOf(baseline.checked.suspects)) {
        fix.left.push_back({"a suspect: " + suspect.message, suspect.location});
    }
}

}  // namespace

ProgramFix describeProgramFix(const Program& program, const Baseline& baseline, const ProgramSearch& search) {
    ProgramFix result{baseline.checked.runs};
    if (result.runs.empty()) {
        result.runs.push_back({.caseName = hostRunName, .variant = "default"});
    }
    if (!baseline.outcome.passes) {
        withholdPasses(result.runs, "the program " + verdictInWords(program, baseline.outcome));
    }
    std::ranges::stable_sort(result.runs, {}, [](const RunResult& run) { return run.verdict != Verdict::Fail; });
    RunResult& run = result.runs.front();
    run.sourceDirectory = std::filesystem::current_path();
    Fix& fix = run.fix.emplace();
    if (!search.places) {
        fix = {.isComplete = true,
               .testedOn = "The program passes already, and the checks find no error, so there is nothing to fix."};
        return result;
    }
    fix.testedOn = failureInWords(baseline, search);
    if (const auto& offer = search.offer) {
        for (const Note& line : search.places->linesOf(offer->edit)) {
            fix.edits.push_back({line.location, "", line.message});
        }
        if (offer->edit.source) {
            addPatch(result, fix, *offer->edit.source, baseline, *search.places);
        }
        fix.isComplete = true;
        fix.testedOn = testsInWords(program, baseline, *offer, result.files.has_value());
    }
    addOtherEdits(fix, baseline, search);
    for (const FixEdit& edit : fix.edits) {
        if (const auto text = search.places->sources().find(edit.location.file);
            text != search.places->sources().end()) {
            run.sources.insert(*text);
        }
    }
    return result;
}

}  // namespace clcheck::fix
