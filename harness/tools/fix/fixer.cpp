#include "tools/fix/fixer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <set>
#include <utility>

#include "cases/data/input_file.hpp"
#include "core/process/interruption.hpp"
#include "tools/fix/list_candidates.hpp"
#include "tools/fix/objections/coincidences.hpp"
#include "tools/fix/objections/skipped_work.hpp"
#include "tools/fix/patch/user_files.hpp"
#include "tools/fix/screen/batch_search.hpp"

namespace clcheck::fix {
namespace {

/// A driver's time grows faster than the source, and each build has a fixed cost too.
constexpr std::size_t batchSize = 700;
/// After this share of the budget, an edit that only helps is taken rather than waiting for one that fixes.
constexpr double patience = 0.6;

std::size_t rightOutputsOf(const CheckedRun& run) {
    return std::ranges::count_if(run.result.outputs, [](const OutputComparison& output) {
        return output.mismatches == 0 && !output.tolerance.empty();
    });
}

/// Passing the input at hand comes before all else.
double distanceOf(const Stage& stage) {
    return stage.validation ? -1 - static_cast<double>(stage.validation->passed.size()) : stage.run.badness();
}

std::string summaryOf(const std::vector<Candidate>& candidates) {
    std::string text;
    for (const Candidate& candidate : candidates) {
        text += fmt::format("{}line {}: {}", text.empty() ? "" : "; ", candidate.line, candidate.message);
    }
    return text;
}

}  // namespace

Fixer::Fixer(const Subject& subject) : subject_(subject), inputs_(chooseInputs(subject)), runs_(subject, inputs_) {}

const CheckedRun& Fixer::runOriginal() {
    original_ = runs_.runOriginal();
    const CheckedRun& own = original_.front();
    if (!own.refusal.empty() && own.result.verdict != Verdict::Skipped) {
        throw Error(own.refusal);
    }
    for (const auto& [name, text] : own.result.sources) {
        // A draft cannot stand in for a file that is found by its full path.
        if (!name.starts_with('/')) {
            originals_[name] = withoutByteOrderMark(text);
        }
    }
    originals_[subject_.caseName()] = readTextFile(subject_.file.path());
    return own;
}

bool Fixer::isOver() const {
    return isSettled_ || Clock::now() > subject_.after(1) || interruption() != 0;
}

Search Fixer::search() {
    const CheckedRun& small = original_.back();
    const bool smallShowsAll =
        small.refusal.empty() &&
        std::ranges::all_of(original_.front().errors, [&](const Finding& error) { return small.has(error.kind); });
    stage_ = Stage{Patch(originals_), smallShowsAll ? small : original_.front()};
    try {
        addVariations(subject_, inputs_);
        while (!isOver()) {
            const std::size_t restricted = restrictions();
            std::optional<Stage> next = advance();
            if (next) {
                fixedInputs_.insert(fixedInputs_.end(), next->validation ? 1 : 0, stage_->run.input);
                stage_ = std::move(next);
                keepIfBeyondDoubt();
            } else if (restrictions() == restricted) {
                break;
            }
        }
    } catch (const Error& error) {
        search_.trouble = error.what();
    }
    if (!isSettled_ && isOver()) {
        search_.cut = interruption() != 0 ? Cut::Interruption : Cut::Time;
    }
    search_.inputs = inputs_;
    return std::move(search_);
}

/// An edit that only brings the output closer may be no step toward the right code.
void Fixer::keepIfBeyondDoubt() {
    const std::optional<Validation>& validation = stage_->validation;
    if (!stage_->isCertain && validation && (validation->failsOnScalar || stage_->patch.hasFittedNumber())) {
        return;
    }
    if (!unfoundedBounds(stage_->patch, inputs_).empty() ||
        !namesBehindNumbers(subject_, originals_, stage_->patch).empty()) {
        return;
    }
    const bool mostlyHolds = validation && validation->holdsOnOwnSize && validation->passed.size() > validation->failed;
    const bool fixesAnOutput = fixedInputs_.empty() && rightOutputsOf(stage_->run) > rightOutputsOf(original_.front());
    if (stage_->isCertain || mostlyHolds || fixesAnOutput) {
        search_.offer = stage_;
    }
}

/// Whether a comparison would notice an edit that deletes the work.
bool Fixer::isCompared() const {
    // A finding may lie on the way to an output that is not compared, and go away with its store.
    return inputs_.oracle != Oracle::None && (original_.front().comparesAllOutputs() ||
                                              (stage_->run.has(Kind::Mismatch) && stage_->run.hasOnlyWrongOutputs()));
}

/// Those that can share a build, and those that need their own.
std::pair<Fixer::Edits, Fixer::Edits> Fixer::listUsable() {
    EditResponse response = listCandidates(subject_, originals_, stage_->patch, stage_->run);
    if (response.isCutShort) {
        search_.trouble = "the kernels are too long for the edits of their later parts and macros to be listed";
    }
    field_ = {};
    Edits switched;
    Edits unbuilt;
    for (Candidate& candidate : response.candidates) {
        const bool isGuess = candidate.basis == Basis::Search;
        if ((!isCompared() && (isGuess || candidate.skipsWork)) || (isGuess && stage_->run.input.ignoreExpected) ||
            std::ranges::find_first_of(candidate.sharedWith, spared_) != candidate.sharedWith.end()) {
            continue;
        }
        if (!isCompared() && candidate.inventsValue) {
            search_.guesses.push_back(
                {fmt::format("to {} would be a guess, since nothing in the code gives that value", candidate.message),
                 stage_->patch.original({candidate.edits.front().file, candidate.line})});
            continue;
        }
        if (avoidsNumbers_ && (candidate.numberKind != NumberKind::None || candidate.chosenNumber != 0)) {
            continue;
        }
        if (candidate.numberKind == NumberKind::None && (!isGuess || candidate.choices.empty())) {
            field_.listed.push_back(candidate);
        }
        if (!candidate.choices.empty() && candidate.basis != Basis::Certain) {
            switched.push_back(std::move(candidate));
        } else if (candidate.numberKind == NumberKind::None) {
            unbuilt.push_back(std::move(candidate));
        }
    }
    return {std::move(switched), std::move(unbuilt)};
}

std::optional<Stage> Fixer::advance() {
    next_.reset();
    const std::size_t restricted = restrictions();
    Edits switched;
    Edits unbuilt;
    std::tie(switched, unbuilt) = listUsable();
    subject_.onStep(fmt::format("to fix: {}; {} edits to switch between, {} to build", stage_->run.summary(),
                                switched.size(), unbuilt.size()));
    tryCertain(unbuilt);
    if (next_ || isOver()) {
        return isSettled_ ? std::nullopt : std::move(next_);
    }
    std::vector<Candidate> remedies;
    std::ranges::copy_if(switched, std::back_inserter(remedies),
                         [](const Candidate& candidate) { return candidate.basis == Basis::Remedy; });
    const auto buildRemediesToo = [&] {
        std::ranges::copy(std::exchange(remedies, {}), std::back_inserter(unbuilt));
        std::ranges::stable_sort(unbuilt, {}, &Candidate::cost);
    };
    const bool canCompare = isCompared() && !stage_->run.input.ignoreExpected && !stage_->run.has(Kind::BuildError) &&
                            !stage_->run.has(Kind::LaunchError);
    if (!canCompare) {
        buildRemediesToo();
    }
    constexpr int likelyCost = 14;
    tryBuilds(unbuilt, likelyCost, 2);
    if (!stage_->patch.isEmpty() && !hasCure() && !isSettled_) {
        tryBuilds(remedies, likelyCost, 2);
    }
    // Where one mistake has been fixed, no single edit will fix all, and a remedy that works is the best step.
    if (isSettled_ || (!stage_->patch.isEmpty() && hasCure())) {
        return isSettled_ ? std::nullopt : std::move(next_);
    }
    if (canCompare && !tryScreening(switched, unbuilt)) {
        buildRemediesToo();
    }
    while (!next_ && !unbuilt.empty() && !isOver() && restrictions() == restricted) {
        tryBuilds(unbuilt, INT_MAX, 2);
    }
    return isSettled_ ? std::nullopt : std::move(next_);
}

/// Whether the best step so far fixes the input at hand, or ends one kind of error and brings no other.
bool Fixer::hasCure() const {
    if (!next_ || next_->validation) {
        return next_.has_value();
    }
    const std::set<Kind> before = stage_->run.kinds();
    const std::set<Kind> after = next_->run.kinds();
    return after.size() < before.size() && std::ranges::includes(before, after);
}

void Fixer::tryCertain(const std::vector<Candidate>& candidates) {
    Edits together;
    for (const Candidate& candidate : candidates) {
        if (candidate.basis == Basis::Certain &&
            std::ranges::none_of(together, [&](const Candidate& other) { return overlap(candidate, other); })) {
            together.push_back(candidate);
        }
    }
    if (!together.empty()) {
        check({together});
    }
}

void Fixer::tryBuilds(std::vector<Candidate>& unbuilt, int highestCost, std::size_t most) {
    std::vector<Edits> choices;
    for (; !unbuilt.empty() && unbuilt.front().cost <= highestCost && choices.size() < most;
         unbuilt.erase(unbuilt.begin())) {
        choices.push_back({unbuilt.front()});
    }
    search_.tried += choices.size();
    if (!choices.empty() && !isOver()) {
        check(choices);
    }
}

/// False when the output cannot tell the candidates apart.
bool Fixer::tryScreening(std::span<const Candidate> candidates, std::vector<Candidate>& unbuilt) {
    constexpr std::size_t mostValidations = 3;
    constexpr int plausibleCost = 16;
    const Draft draft(subject_, stage_->patch.files());
    std::vector<Overrides> inputs{stage_->run.input};
    inputs.insert(inputs.end(), fixedInputs_.begin(), fixedInputs_.end());
    inputs.insert(inputs.end(), inputs_.forScreening.begin(), inputs_.forScreening.end());
    std::vector<Attempt> helpful;
    const std::size_t restricted = restrictions();
    for (bool isFirst = true; !candidates.empty() && !isOver(); isFirst = false) {
        std::vector<std::span<const Candidate>> batches;
        while (!candidates.empty() && batches.size() < subject_.workers) {
            candidates = candidates.subspan(
                batches.emplace_back(candidates.first(std::min(batchSize, candidates.size()))).size());
        }
        const Screened screened = screen(subject_, draft, inputs, batches);
        search_.tried += screened.tried;
        search_.cut = Clock::now() > subject_.after(1) ? Cut::Time : search_.cut;
        subject_.onStep(fmt::format(
            "ran {} edits; {}", screened.tried,
            screened.attempts.empty() ? "none helps " + screened.trouble
                                      : fmt::format("the best leaves {:.0f}%: {}", 100 * screened.attempts[0].lossShare,
                                                    summaryOf(screened.attempts[0].candidates))));
        search_.trouble = screened.trouble.empty() ? search_.trouble : screened.trouble;
        if (screened.isBlind || screened.tried == 0) {
            return false;
        }
        std::ranges::copy(screened.attempts, std::back_inserter(field_.attempts));
        const auto isRight = [](const Attempt& attempt) {
            return attempt.lossShare == 0 && !attempt.failsOnOtherInput;
        };
        std::set<std::vector<TextEdit>> right;
        for (const Attempt& attempt : screened.attempts) {
            // Numbers that were only on the way to the shortest have seen no other input.
            const bool isFinal = !attempt.isFitted || attempt.otherInputsPassed > 0 || inputs.size() == 1;
            if (isRight(attempt) && isFinal && right.insert(attempt.candidates.front().edits).second &&
                right.size() <= mostValidations && !isSettled_ &&
                !(avoidsNumbers_ && attempt.candidates.front().chosenNumber != 0)) {
                check({attempt.candidates});
            } else if (!isRight(attempt) && !(attempt.isFitted && attempt.lossShare > 0)) {
                helpful.push_back(attempt);
            }
        }
        search_.alternatives = isSettled_ ? right.size() - 1 : 0;
        // The edits that were passed over for one that does harm get their turn in another step.
        if (restrictions() > restricted) {
            return true;
        }
        std::ranges::stable_sort(helpful, isBetter);
        search_.closest = stage_->patch.isEmpty() ? helpful : search_.closest;
        if (isFirst && !(next_ && next_->validation)) {
            tryBuilds(unbuilt, plausibleCost, 2);
        }
        // Where one mistake has been fixed, there are likely more, and each needs a part of the time.
        const bool hasStep = next_ || (!helpful.empty() && helpful.front().lossShare < worthwhileLoss);
        if (hasStep &&
            (!stage_->patch.isEmpty() || (next_ && next_->validation) || Clock::now() > subject_.after(patience))) {
            break;
        }
    }
    if (!isOver() && !hasCure() && !helpful.empty() && helpful.front().lossShare < worthwhileLoss) {
        check({helpful.front().candidates});
    }
    return true;
}

std::vector<Fork> Fixer::forksWith(const Edits& edits) const {
    std::vector<Fork> forks = stage_->forks;
    for (const Candidate& chosen : edits) {
        for (const Candidate& alternative : chosen.basis == Basis::Certain ? Edits{} : field_.alternativesOf(chosen)) {
            forks.push_back({stage_->patch, chosen, alternative});
        }
    }
    return forks;
}

void Fixer::check(const std::vector<Edits>& choices) {
    std::vector<Patch> patches;
    patches.reserve(choices.size());
    for (const Edits& edits : choices) {
        patches.push_back(stage_->patch.with(edits));
    }
    std::vector<CheckedRun> runs = runs_.run(patches, stage_->run.input);
    for (std::size_t index = 0; index < runs.size() && !isSettled_; ++index) {
        const bool isCertain = choices[index].front().basis == Basis::Certain;
        Stage next{
            patches[index], std::move(runs[index]), {}, stage_->isCertain && isCertain, forksWith(choices[index])};
        subject_.onStep(fmt::format("{} -> {}", summaryOf(choices[index]), next.run.summary()));
        if (!isCertain && !isCompared() && skipsAllWork(choices[index].front(), stage_->run, next.run)) {
            subject_.onStep("no work-item would do the work any more");
            continue;
        }
        if (next.run.isClean()) {
            next.validation = runs_.validate(next.patch, next.run.input);
            next.run = next.validation->failure.value_or(next.run);
            subject_.onStep(
                fmt::format("other inputs: {} pass, {} fail", next.validation->passed.size(), next.validation->failed));
        }
        // One fault can hide another, so a certain edit may well leave more errors than there were.
        if (isCertain && !next.validation && next.run.refusal.empty() &&
            (!next.run.has(Kind::BuildError) || next.run.badness() < stage_->run.badness())) {
            next_ = std::move(next);
        } else {
            consider(std::move(next));
        }
    }
}

void Fixer::consider(Stage next) {
    if (next.validation && next.validation->holds()) {
        settle(std::move(next));
        return;
    }
    if (next.validation && (!search_.refuted || distanceOf(next) < distanceOf(*search_.refuted))) {
        search_.refuted = next;
    }
    constexpr double noticeable = 0.09;
    const bool isStep =
        next.validation ? next.validation->failure && (!stage_->validation || distanceOf(next) < distanceOf(*stage_))
                        : next.run.badness() < stage_->run.badness() - noticeable;
    if (isStep && (!next_ || distanceOf(next) < distanceOf(*next_))) {
        next_ = std::move(next);
    }
}

}  // namespace clcheck::fix
