#include "tools/fix_program/program_search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/fix_program/edit_screen.hpp"

namespace clcheck::fix {
namespace {

/// Validates them until one leaves no error. The others are alternatives.
void choose(const Program& program, const Baseline& baseline, const std::vector<ProgramEdit>& passing,
            ProgramSearch& search, Jobs& jobs) {
    constexpr double shareWithValidation = 1.4;
    constexpr int mostRivals = 3;
    int rivals = 0;
    for (const ProgramEdit& edit : passing) {
        const double seconds = secondsSince(program.start);
        const bool isSettled = search.offer && (search.offer->validation.errorsLeft.empty() || ++rivals > mostRivals ||
                                                seconds > program.budgetSeconds);
        if (isSettled || (&edit != passing.data() && seconds > shareWithValidation * program.budgetSeconds)) {
            // Where the program passes anyway, to pass says nothing.
            search.alternatives.insert(search.alternatives.end(), baseline.outcome.passes ? 0 : 1, edit);
            continue;
        }
        JudgedEdit judged{edit, validate(program, baseline, edit, jobs)};
        const Judgement& validation = judged.validation;
        program.onStep(validation.reason.empty()
                           ? "validated: " + edit.message
                           : fmt::format("no fix, since {}: {}", validation.reason, edit.message));
        if (validation.result == Judgement::Result::Validated) {
            if (search.offer && validation.errorsLeft.size() < search.offer->validation.errorsLeft.size()) {
                std::swap(*search.offer, judged);
            }
            search.offer ? search.alternatives.push_back(judged.edit) : void(search.offer = judged);
        } else if (validation.result != Judgement::Result::Refused) {
            search.guesses.push_back(std::move(judged));
        }
    }
}

}  // namespace

ProgramSearch searchProgram(const Program& program, const Baseline& baseline) {
    Jobs jobs;
    program.onProgress("listing edits");
    const std::vector<Candidate> candidates = jobs.run(
        [&] { return listKernelCandidates(baseline.sources, baseline.calls, baseline.checked.kernelFindings); });
    ProgramSearch search;
    const EditPlaces& places = search.places.emplace(program.options.command, baseline, candidates);
    std::vector<ProgramEdit> edits = listCallEdits(baseline.calls, baseline.sources, places.callLines());
    const std::size_t ofCalls = edits.size();
    std::ranges::move(editsOfCandidates(candidates), std::back_inserter(edits));
    program.onStep(fmt::format("listed {} edits of calls and {} of kernels", ofCalls, edits.size() - ofCalls));
    orderEdits(edits, places, baseline.checked);
    std::erase_if(edits, [&](const ProgramEdit& edit) { return baseline.outcome.passes && !edit.isAtError; });

    EditScreen screen(program, baseline, candidates, edits, jobs);
    while (!search.offer) {
        std::vector<ProgramEdit> passing;
        std::ranges::transform(screen.nextPassing(), std::back_inserter(passing),
                               [&](auto index) { return edits[index]; });
        if (passing.empty()) {
            break;
        }
        choose(program, baseline, passing, search, jobs);
    }
    std::ranges::transform(screen.improving(), std::back_inserter(search.closest),
                           [&](const auto& one) { return std::pair(one.first, edits[one.second]); });
    std::ranges::transform(screen.blinding(), std::back_inserter(search.guesses), [&](const auto& one) {
        return JudgedEdit{edits[one.first], {Judgement::Result::Doubtful, one.second}};
    });
    search.listed = edits.size();
    search.tried = screen.tried();
    return search;
}

}  // namespace clcheck::fix
