// What the mender does with a patch that has passed all its inputs.

#include <fmt/core.h>

#include <algorithm>

#include "fix/mender.hpp"

namespace clcheck::fix {

/// A later edit may have made an earlier one needless.
void Mender::dropNeedlessEdits(Stage& passed) {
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
        if (!passes(stage_->run.input) || !std::ranges::all_of(mendedInputs_, passes)) {
            continue;
        }
        if (Validation validation = runs_.validate(shorter, stage_->run.input); validation.holds()) {
            subject_.onStep("dropped an edit that the later ones made needless");
            passed.patch = shorter;
            passed.validation = std::move(validation);
        }
    }
}

/// Ends the search with a patch that has passed all its inputs, unless another must be better.
void Mender::settle(Stage passed) {
    dropNeedlessEdits(passed);
    SideEffects effects = findSideEffects(subject_, runs_, passed.patch);
    if (!effects.harm.empty()) {
        subject_.onStep("the patch " + effects.harm);
        for (const FixEdit& edit : passed.patch.describe()) {
            search_.harmful.push_back({fmt::format("to {} mends this variant, but {}", edit.message, effects.harm),
                                       {edit.location.file, edit.location.line}});
        }
        spared_.merge(passed.patch.sharedWith());
        return;
    }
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
    search_.isValidated = !contest.tie && effects.untested.empty();
    search_.offer = contest.tie ? std::nullopt : std::optional(std::move(passed));
    search_.sideEffects = std::move(effects);
    search_.contest = std::move(contest);
}

}  // namespace clcheck::fix
