#include "fix/mender.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <set>

#include "case/input_file.hpp"
#include "fix/list_candidates.hpp"
#include "fix/patch/user_files.hpp"
#include "fix/screen/batch_search.hpp"
#include "runner/process/interruption.hpp"

namespace clcheck::fix {
namespace {

/// A driver's time grows faster than the source, and each build has a fixed cost too.
constexpr std::size_t batchSize = 700;
/// After this share of the budget, an edit that only helps is taken rather than waiting for one that mends.
constexpr double patience = 0.6;

std::size_t rightOutputsOf(const CheckedRun& run) {
    return std::ranges::count_if(run.result.outputs, [](const OutputComparison& output) {
        return output.mismatches == 0 && !output.tolerance.empty();
    });
}

/// Passing the input at hand comes before all else.
double distanceOf(const Stage& stage) {
    return stage.proof ? -1 - static_cast<double>(stage.proof->passed) : stage.run.badness();
}

std::string summaryOf(const std::vector<Candidate>& candidates) {
    std::string text;
    for (const Candidate& candidate : candidates) {
        text += fmt::format("{}line {}: {}", text.empty() ? "" : "; ", candidate.line, candidate.message);
    }
    return text;
}

}  // namespace

Mender::Mender(const Subject& subject) : subject_(subject), inputs_(chooseInputs(subject)), runs_(subject, inputs_) {}

const CheckedRun& Mender::runOriginal() {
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

bool Mender::isOver() const {
    return isProven_ || Clock::now() > subject_.after(1) || interruption() != 0;
}

Search Mender::search() {
    search_.oracle = inputs_.oracle;
    const CheckedRun& small = original_.back();
    const bool smallShowsAll =
        small.refusal.empty() &&
        std::ranges::all_of(original_.front().errors, [&](const Finding& error) { return small.has(error.kind); });
    stage_ = Stage{Patch(originals_), smallShowsAll ? small : original_.front()};
    try {
        while (auto next = isOver() ? std::nullopt : advance()) {
            if (next->proof) {
                mendedInputs_.push_back(stage_->run.input);
            }
            stage_ = std::move(next);
            keepIfBeyondDoubt();
        }
        if (isProven_) {
            dropNeedlessEdits();
        }
    } catch (const Error& error) {
        search_.trouble = error.what();
    }
    search_.ranOutOfTime = !isProven_ && Clock::now() > subject_.after(1);
    return std::move(search_);
}

/// A later edit may have made an earlier one needless.
void Mender::dropNeedlessEdits() {
    const std::vector<std::size_t> steps = search_.offer->patch.uncertainSteps();
    for (const std::size_t step : steps) {
        if (step == steps.back() || Clock::now() > subject_.after(1) || interruption() != 0) {
            return;
        }
        const Patch shorter = search_.offer->patch.without(step);
        const auto passes = [&](const Overrides& input) { return runs_.run({shorter}, input).front().isClean(); };
        if (!passes(stage_->run.input) || !std::ranges::all_of(mendedInputs_, passes)) {
            continue;
        }
        if (Proof proof = runs_.prove(shorter, stage_->run.input); proof.holds()) {
            subject_.onStep("dropped an edit that the later ones made needless");
            search_.offer->patch = shorter;
            search_.offer->proof = std::move(proof);
        }
    }
}

/// An edit that only brings the output closer may be no step toward the right code.
void Mender::keepIfBeyondDoubt() {
    const std::optional<Proof>& proof = stage_->proof;
    const bool mostlyHolds = proof && proof->holdsOnOwnSize && proof->passed > proof->failed;
    const bool mendsAnOutput = mendedInputs_.empty() && rightOutputsOf(stage_->run) > rightOutputsOf(original_.front());
    if (stage_->isCertain || mostlyHolds || mendsAnOutput) {
        search_.offer = stage_;
    }
}

std::optional<Stage> Mender::advance() {
    next_.reset();
    std::vector<Candidate> switched;
    std::vector<Candidate> unbuilt;
    for (Candidate& candidate : listCandidates(subject_, originals_, stage_->patch, stage_->run)) {
        // With nothing to compare with, an edit that deletes the work would pass as well as any.
        const bool canBeJudged = candidate.basis != Basis::Search || !stage_->run.input.ignoreExpected;
        if (candidate.basis == Basis::Search && inputs_.oracle == Oracle::None) {
            continue;
        }
        if (canBeJudged && !candidate.choices.empty() && candidate.basis != Basis::Certain) {
            switched.push_back(std::move(candidate));
        } else if (canBeJudged && candidate.numberKind == NumberKind::None) {
            unbuilt.push_back(std::move(candidate));
        }
    }
    subject_.onStep(fmt::format("to mend: {}; {} edits to switch between, {} to build", stage_->run.summary(),
                                switched.size(), unbuilt.size()));
    tryCertain(unbuilt);
    if (next_ || isOver()) {
        return isProven_ ? std::nullopt : std::move(next_);
    }
    constexpr int likelyCost = 14;
    tryBuilds(unbuilt, likelyCost, 2);
    std::vector<Candidate> remedies;
    std::ranges::copy_if(switched, std::back_inserter(remedies),
                         [](const Candidate& candidate) { return candidate.basis == Basis::Remedy; });
    if (!stage_->patch.isEmpty() && !hasCure()) {
        tryBuilds(remedies, likelyCost, 2);
    }
    // Where one mistake has been mended, no single edit will mend all, and a remedy that works is the best step.
    if (isProven_ || (!stage_->patch.isEmpty() && hasCure())) {
        return isProven_ ? std::nullopt : std::move(next_);
    }
    const bool canCompare = inputs_.oracle != Oracle::None && !stage_->run.input.ignoreExpected &&
                            !stage_->run.has(Kind::BuildError) && !stage_->run.has(Kind::LaunchError);
    if (!canCompare || !tryScreening(switched, unbuilt)) {
        std::ranges::move(remedies, std::back_inserter(unbuilt));
        std::ranges::stable_sort(unbuilt, {}, &Candidate::cost);
    }
    while (!next_ && !unbuilt.empty() && !isOver()) {
        tryBuilds(unbuilt, INT_MAX, 2);
    }
    return isProven_ ? std::nullopt : std::move(next_);
}

/// Whether the best step so far mends the input at hand, or ends one kind of error and brings no other.
bool Mender::hasCure() const {
    if (!next_ || next_->proof) {
        return next_.has_value();
    }
    const std::set<Kind> before = stage_->run.kinds();
    const std::set<Kind> after = next_->run.kinds();
    return after.size() < before.size() && std::ranges::includes(before, after);
}

void Mender::tryCertain(const std::vector<Candidate>& candidates) {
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

void Mender::tryBuilds(std::vector<Candidate>& unbuilt, int highestCost, std::size_t most) {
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
bool Mender::tryScreening(std::span<const Candidate> candidates, std::vector<Candidate>& unbuilt) {
    constexpr std::size_t mostProofs = 3;
    constexpr int plausibleCost = 16;
    const Draft draft(subject_, stage_->patch.files());
    std::vector<Overrides> inputs{stage_->run.input};
    inputs.insert(inputs.end(), mendedInputs_.begin(), mendedInputs_.end());
    inputs.insert(inputs.end(), inputs_.forScreening.begin(), inputs_.forScreening.end());
    std::vector<Attempt> helpful;
    for (bool isFirst = true; !candidates.empty() && !isOver(); isFirst = false) {
        std::vector<std::span<const Candidate>> batches;
        while (!candidates.empty() && batches.size() < subject_.workers) {
            candidates = candidates.subspan(
                batches.emplace_back(candidates.first(std::min(batchSize, candidates.size()))).size());
        }
        const Screened screened = screen(subject_, draft, inputs, batches);
        search_.tried += screened.tried;
        subject_.onStep(fmt::format(
            "ran {} edits; {}", screened.tried,
            screened.attempts.empty() ? "none helps " + screened.trouble
                                      : fmt::format("the best leaves {:.0f}%: {}", 100 * screened.attempts[0].lossShare,
                                                    summaryOf(screened.attempts[0].candidates))));
        search_.trouble = screened.trouble.empty() ? search_.trouble : screened.trouble;
        if (screened.isBlind || screened.tried == 0) {
            return false;
        }
        const auto isRight = [](const Attempt& attempt) {
            return attempt.lossShare == 0 && !attempt.failsOnOtherInput;
        };
        std::set<std::vector<TextEdit>> right;
        for (const Attempt& attempt : screened.attempts) {
            // Numbers that were only on the way to the shortest have seen no other input.
            const bool isSettled = !attempt.isFitted || attempt.otherInputsPassed > 0 || inputs.size() == 1;
            if (isRight(attempt) && isSettled && right.insert(attempt.candidates.front().edits).second &&
                right.size() <= mostProofs && !isProven_) {
                check({attempt.candidates});
            } else if (!isRight(attempt) && !(attempt.isFitted && attempt.lossShare > 0)) {
                helpful.push_back(attempt);
            }
        }
        search_.rivals = isProven_ ? right.size() - 1 : 0;
        std::ranges::stable_sort(helpful, isBetter);
        search_.closest = stage_->patch.isEmpty() ? helpful : search_.closest;
        if (isFirst && !(next_ && next_->proof)) {
            tryBuilds(unbuilt, plausibleCost, 2);
        }
        // Where one mistake has been mended, there are likely more, and each needs a part of the time.
        const bool hasStep = next_ || (!helpful.empty() && helpful.front().lossShare < worthwhileLoss);
        if (hasStep &&
            (!stage_->patch.isEmpty() || (next_ && next_->proof) || Clock::now() > subject_.after(patience))) {
            break;
        }
    }
    if (!isOver() && !hasCure() && !helpful.empty() && helpful.front().lossShare < worthwhileLoss) {
        check({helpful.front().candidates});
    }
    return true;
}

void Mender::check(const std::vector<Edits>& choices) {
    std::vector<Patch> patches;
    patches.reserve(choices.size());
    for (const Edits& edits : choices) {
        patches.push_back(stage_->patch.with(edits));
    }
    std::vector<CheckedRun> runs = runs_.run(patches, stage_->run.input);
    for (std::size_t index = 0; index < runs.size() && !isProven_; ++index) {
        const bool isCertain = choices[index].front().basis == Basis::Certain;
        Stage next{patches[index], std::move(runs[index]), {}, stage_->isCertain && isCertain};
        subject_.onStep(fmt::format("{} -> {}", summaryOf(choices[index]), next.run.summary()));
        if (next.run.isClean()) {
            next.proof = runs_.prove(next.patch, next.run.input);
            next.run = next.proof->failure.value_or(next.run);
            subject_.onStep(fmt::format("other inputs: {} pass, {} fail", next.proof->passed, next.proof->failed));
        }
        // One fault can hide another, so a certain edit may well leave more errors than there were.
        if (isCertain && !next.proof && next.run.refusal.empty() &&
            (!next.run.has(Kind::BuildError) || next.run.badness() < stage_->run.badness())) {
            next_ = std::move(next);
        } else {
            consider(std::move(next));
        }
    }
}

void Mender::consider(Stage next) {
    if (next.proof && next.proof->holds()) {
        search_.offer = std::move(next);
        isProven_ = true;
        return;
    }
    if (next.proof && (!search_.refuted || distanceOf(next) < distanceOf(*search_.refuted))) {
        search_.refuted = next;
    }
    constexpr double noticeable = 0.09;
    const bool isStep = next.proof ? next.proof->failure && (!stage_->proof || distanceOf(next) < distanceOf(*stage_))
                                   : next.run.badness() < stage_->run.badness() - noticeable;
    if (isStep && (!next_ || distanceOf(next) < distanceOf(*next_))) {
        next_ = std::move(next);
    }
}

}  // namespace clcheck::fix
