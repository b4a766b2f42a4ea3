#include "tools/fix/objections/alternatives.hpp"

#include <algorithm>

#include "tools/fix/objections/other_variants.hpp"
#include "tools/fix/objections/same_outputs.hpp"
#include "tools/fix/screen/batch_search.hpp"

namespace clcheck::fix {
namespace {

bool isAtSamePlace(const Candidate& first, const Candidate& second) {
    const TextEdit& one = first.edits.front();
    const TextEdit& other = second.edits.front();
    return one.file == other.file && one.offset == other.offset && one.length == other.length;
}

std::string codeWithoutNumbers(const Candidate& candidate) {
    std::string text = candidate.edits.front().text;
    std::erase_if(text, [](char letter) { return (letter >= '0' && letter <= '9') || letter == '.'; });
    return text;
}

/// The inputs on which validation may have compared no output.
std::vector<Variation> unjudgedInputs(const Inputs& inputs) {
    constexpr std::size_t mostOfOneSort = 4;
    std::vector<Variation> unjudged;
    std::ranges::copy_if(inputs.variations, std::back_inserter(unjudged),
                         [](const Variation& variation) { return !variation.judges() || variation.isData; });
    if (inputs.oracle == Oracle::Reference) {
        return unjudged;
    }
    unjudged.push_back({.input = inputs.base});
    for (const auto* list : {&inputs.seeds, &inputs.explored}) {
        for (std::size_t index = 0; index < std::min(list->size(), mostOfOneSort); ++index) {
            unjudged.push_back({.input = (*list)[index]});
        }
    }
    return unjudged;
}

/// Where a check finds a fault, the input may be illegal, and what comes out means nothing.
bool computeDifferently(const CheckedRun& first, const CheckedRun& second) {
    return first.hasOnlyWrongOutputs() && second.hasOnlyWrongOutputs() &&
           !std::ranges::equal(first.result.outputs, second.result.outputs, haveSameValues);
}

}  // namespace

std::vector<Candidate> Field::alternativesOf(const Candidate& chosen) const {
    const auto isSingle = [](const Attempt& attempt) { return attempt.candidates.size() == 1; };
    const auto own = std::ranges::find_if(attempts, [&](const Attempt& attempt) {
        return isSingle(attempt) && attempt.candidates.front().edits == chosen.edits;
    });
    // Each takes a build, and a patch of several edits has alternatives for each.
    const std::size_t mostAlternatives = own != attempts.end() && own->lossShare > 0 ? 3 : 6;
    std::vector<Candidate> alternatives;
    const auto add = [&](const Candidate& alternative) {
        if (alternatives.size() < mostAlternatives && alternative.edits != chosen.edits &&
            std::ranges::count(alternatives, alternative.edits, &Candidate::edits) == 0) {
            alternatives.push_back(alternative);
        }
    };
    for (const Attempt& attempt : own == attempts.end() ? std::span<const Attempt>{} : attempts) {
        const Candidate& alternative = attempt.candidates.front();
        if (!isSingle(attempt) || attempt.lossShare != own->lossShare || attempt.failsOnOtherInput ||
            attempt.cost() > own->cost() + alternativeMargin) {
            continue;
        }
        // A fit passes many numbers on its way to the shortest.
        const auto isSameFit = [&](const Candidate& known) {
            return known.isFitted && isAtSamePlace(known, alternative) &&
                   codeWithoutNumbers(known) == codeWithoutNumbers(alternative);
        };
        // Some number somewhere fits almost any one input, so it only competes with a name of that value, or another
        // fit.
        const bool isPlausible = chosen.isFitted || isAtSamePlace(chosen, alternative);
        if (!alternative.isFitted ||
            (isPlausible && !isSameFit(chosen) && std::ranges::none_of(alternatives, isSameFit))) {
            add(alternative);
        }
    }
    // Those that were not screened have no alternatives but the same edit with another name in it.
    const bool hasCounterparts = own == attempts.end() && (chosen.basis == Basis::Remedy || chosen.choices.empty());
    for (const Candidate& counterpart : hasCounterparts ? listed : std::span<const Candidate>{}) {
        if (counterpart.basis == chosen.basis && counterpart.cost == chosen.cost &&
            isAtSamePlace(counterpart, chosen)) {
            add(counterpart);
        }
    }
    return alternatives;
}

Contest holdContest(const Subject& subject, const Inputs& inputs, CheckedRuns& runs, const Patch& patch,
                    const std::vector<Fork>& forks) {
    const std::vector<Variation> unjudged = unjudgedInputs(inputs);
    if (forks.empty() || unjudged.empty()) {
        return {};
    }
    std::vector<Overrides> trials;
    std::ranges::transform(unjudged, std::back_inserter(trials), &Variation::input);
    const std::vector<CheckedRun> own = runs.runForValues(subject.id, patch.files(), trials);
    for (const Fork& fork : forks) {
        const std::optional<Patch> alternative =
            patch.exchanging(fork.before.with({fork.chosen}), fork.before.with({fork.alternative}));
        const auto theirs =
            alternative ? runs.runForValues(subject.id, alternative->files(), trials) : std::vector<CheckedRun>{};
        Contest contest;
        bool isWon = false;
        for (std::size_t index = 0; index < std::min(own.size(), theirs.size()); ++index) {
            if (!computeDifferently(own[index], theirs[index])) {
                continue;
            }
            const auto matches = [&](const CheckedRun& run) {
                return unjudged[index].isFollowed && !run.has(Kind::Mismatch);
            };
            isWon = isWon || (matches(own[index]) && !matches(theirs[index]));
            contest.isLost = contest.isLost || (matches(theirs[index]) && !matches(own[index]));
            contest.partingName = contest.tie ? contest.partingName : unjudged[index].name;
            contest.tie = fork;
        }
        if (!contest.tie || (isWon && !contest.isLost)) {
            continue;
        }
        if (runs.validate(*alternative, std::nullopt).holds() &&
            findSideEffects(subject, runs, *alternative).harm.empty()) {
            return contest.isLost && !isWon ? Contest{.isLost = true} : Contest{false, fork, contest.partingName};
        }
    }
    return {};
}

}  // namespace clcheck::fix
