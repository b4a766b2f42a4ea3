#include <fmt/core.h>

#include <numeric>

#include "core/support/text.hpp"
#include "tools/explore/explorer.hpp"
#include "tools/explore/shrinker.hpp"

namespace clcheck {

std::vector<std::optional<Overrides>> findInputsThatFail(const SearchSpace& space, const ExploreSettings& settings,
                                                         std::size_t edits, const Challenge& challenge) {
    constexpr double shareOfSearch = 0.8;
    const Clock::time_point endOfSearch = settings.after(shareOfSearch);
    const Clock::time_point end = settings.after(1);
    compileOnceForAllGroups();
    RunSettings run = settings.run;
    run.timeoutSeconds = run.timeoutSeconds.value_or(space.original().timeoutSeconds);
    TrialWorker worker(space, run, settings.device, challenge);
    Fuzzer fuzzer(space, worker, settings.seed);

    std::vector<std::size_t> open(edits);
    std::iota(open.begin(), open.end(), 0);
    std::map<std::size_t, Trial> failing;
    for (std::size_t inputs = 0; !open.empty() && inputs < settings.trials.value_or(SIZE_MAX); ++inputs) {
        settings.onProgress(
            fmt::format("looking for inputs that notice {}: {} tried", counted(open.size(), "edit"), grouped(inputs)));
        std::optional<Proposal> proposal = fuzzer.next(!settings.trials);
        if (!proposal) {
            break;
        }
        Trial trial = proposal->trial;
        trial.edits = open;
        std::optional<TrialOutcome> outcome = worker.run(trial, endOfSearch);
        if (!outcome) {
            break;
        }
        for (const std::size_t edit : outcome->failingEdits) {
            failing.emplace(edit, trial).first->second.edits = {edit};
            std::erase(open, edit);
        }
        fuzzer.learn(*proposal, std::move(*outcome));
    }

    std::vector<std::optional<Overrides>> found(edits);
    auto left = std::ssize(failing);
    for (auto& [edit, first] : failing) {
        auto stillFails = [&, trial = first](const Overrides& input) mutable {
            trial.input = input;
            return !worker.run(trial, end).value_or(TrialOutcome{}).failingEdits.empty();
        };
        found[edit] = shrinkInput(space, fuzzer, first.input, Clock::now() + (end - Clock::now()) / left--, stillFails);
    }
    return found;
}

}  // namespace clcheck
