// What the fixer does with a patch that has passed all its inputs.

#include <fmt/format.h>

#include <algorithm>

#include "tools/fix/fixer.hpp"
#include "tools/fix/objections/coincidences.hpp"

namespace clcheck::fix {

/// A later edit may have made an earlier one needless.
void Fixer::dropNeedlessEdits(Stage& passed) {
    const std::vector<std::size_t> steps = passed.patch.uncertainSteps();
    for (const std::size_t step : steps) {
        if (step == steps.back() || isOver()) {
            return;
        }
        const Patch shorter = passed.patch.without(step);
        const auto passes = [&](const Overrides& input) {
            const std::vector<CheckedRun> runs = runs_.run({shorter}, input);
            return !runs.empty() && runs.front().isClean();
        };
        if (!passes(stage_->run.input) || !std::ranges::all_of(fixedInputs_, passes)) {
            continue;
        }
        if (Validation validation = runs_.validate(shorter, stage_->run.input); validation.holds()) {
            subject_.onStep("dropped an edit that the later ones made needless");
            passed.patch = shorter;
            passed.validation = std::move(validation);
        }
    }
}

void Fixer::noteGuess(const Patch& patch, const std::string& reason) {
    subject_.onStep("the patch " + reason);
    for (const FixEdit& edit : patch.describe()) {
        search_.guesses.push_back({fmt::format("to {} passes, but the patch {}", edit.message, reason),
                                   {edit.location.file, edit.location.line}});
    }
}

/// A number that equals a name cannot be told from it until the name has had another value, and neither can the edit
/// that takes the number's place.
bool Fixer::restsOnCoincidence(Stage& passed, const SideEffects& effects) {
    std::set<std::string> names = namesBehindNumbers(subject_, originals_, passed.patch);
    names.insert(suspects_.begin(), suspects_.end());
    names = neverParted(std::move(names), subject_, inputs_, runs_, passed.patch, *passed.validation, effects);
    if (names.empty() || runs_.isCutShort()) {
        return false;
    }
    noteGuess(passed.patch, fmt::format("may fit only this value of `{}`", fmt::join(names, "`, `")));
    suspects_.merge(names);
    avoidsNumbers_ = true;
    return true;
}

/// Ends the search with a patch that has passed all its inputs, unless another must be better.
void Fixer::settle(Stage passed) {
    dropNeedlessEdits(passed);
    SideEffects effects = findSideEffects(subject_, runs_, passed.patch);
    if (!effects.harm.empty()) {
        subject_.onStep("the patch " + effects.harm);
        for (const FixEdit& edit : passed.patch.describe()) {
            search_.harmful.push_back({fmt::format("to {} fixes this variant, but {}", edit.message, effects.harm),
                                       {edit.location.file, edit.location.line}});
        }
        spared_.merge(passed.patch.sharedWith());
        avoidsNumbers_ = avoidsNumbers_ || (effects.isCellLeft && !passed.patch.chosenNumbers().empty());
        return;
    }
    if (restsOnCoincidence(passed, effects)) {
        return;
    }
    std::set<std::string> bounds = unfoundedBounds(passed.patch, inputs_);
    bounds.merge(refutedLimits(subject_, inputs_, runs_, passed.patch));
    Contest contest = holdContest(subject_, inputs_, runs_, passed.patch, passed.forks);
    if (runs_.isCutShort()) {
        passed.validation->isFinished = false;
        search_.refuted = std::move(passed);
        return;
    }
    if (contest.isLost) {
        subject_.onStep("another edit matches the reference on more inputs");
        return;
    }
    isSettled_ = true;
    // Whatever else might pass would be another way to use the same bound.
    if (!bounds.empty() && !contest.tie) {
        noteGuess(passed.patch, fmt::format("takes `{}` for a size only because the values are equal; if it is one, "
                                            "give both as one param",
                                            fmt::join(bounds, "`, `")));
        return;
    }
    search_.isValidated = !contest.tie && effects.untested.empty();
    search_.offer = contest.tie ? std::nullopt : std::optional(std::move(passed));
    search_.sideEffects = std::move(effects);
    search_.contest = std::move(contest);
}

}  // namespace clcheck::fix
