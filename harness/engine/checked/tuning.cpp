#include "engine/checked/tuning.hpp"

#include <algorithm>

namespace clcheck {

std::size_t Tuning::writtenBytes(const LaunchShape& shape) const {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < signature_.parameters.size(); ++index) {
        bytes += signature_.parameters[index].isWritten ? shape.placements[index].size : 0;
    }
    return bytes;
}

void Tuning::noteGroupSize(const std::array<std::size_t, 3>& global, std::optional<std::array<std::size_t, 3>> group) {
    const std::lock_guard lock(mutex_);
    lastDetailed_ = {.global = global, .local = group};
}

Range Tuning::withGroupSize(Range range) {
    const std::lock_guard lock(mutex_);
    if (!range.local && range.global == lastDetailed_.global) {
        range.local = lastDetailed_.local;
    }
    return range;
}

/// The quick form names the faults of a launch of middling length, until it has lost more than the tuned one costs.
Form Tuning::detailAfterScreening(const Circumstances& launch) {
    if (launch.mayRepeat) {
        hasScreened_ = true;
    }
    const bool staysQuick = hasScreened_ && !policy_.isTuningDue();
    return staysQuick ? Form::QuickDetail : Form::TunedDetail;
}

Passes Tuning::choose(ProgramCache& programs, const LaunchShape& shape, const Circumstances& launch) {
    TierPolicy::Choice choice = policy_.choose(shape.range.workItems(), writtenBytes(shape), launch.shareOfChecks);
    if (wantedTier_) {
        choice = {*wantedTier_, choice.isWorthScreening};
    }
    const bool screens = launch.mayRepeat && choice.isWorthScreening;
    const Form tunedScreen = launch.guessesOwnership ? Form::TunedScreen : Form::TunedScreenWithCells;
    if (choice.tier == Tier::Tuned) {
        const bool mayStayQuick = choice.isWorthScreening && !choice.isWorthSecondTunedBuild;
        return {screens ? std::optional(tunedScreen) : std::nullopt,
                mayStayQuick ? detailAfterScreening(launch) : Form::TunedDetail};
    }
    // If screening finds a fault, the quick form names it without another build.
    const Passes tuned =
        launch.mayRepeat ? Passes{tunedScreen, Form::QuickDetail} : Passes{std::nullopt, Form::TunedDetail};
    if (!wantedTier_ && (policy_.isTuningDue() || programs.wasTuned()) &&
        programs.prepareTuned(tuned.screen.value_or(tuned.detail), shape, withGroupSize(shape.range))) {
        return tuned;
    }
    return {screens && launch.guessesOwnership ? std::optional(Form::QuickScreen) : std::nullopt, Form::QuickDetail};
}

}  // namespace clcheck
