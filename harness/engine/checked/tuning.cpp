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
Tier Tuning::detailAfterScreening(const Circumstances& launch) {
    if (launch.mayRepeat) {
        hasScreened_ = true;
    }
    const bool staysQuick = hasScreened_ && !policy_.isTuningDue();
    return staysQuick ? Tier::Quick : Tier::Tuned;
}

Passes Tuning::choose(ProgramCache& programs, const LaunchShape& shape, const Circumstances& launch) {
    TierPolicy::Choice choice = policy_.choose(shape.range.workItems(), writtenBytes(shape));
    if (launch.forced || wantedTier_) {
        choice = launch.forced ? *launch.forced : TierPolicy::Choice{*wantedTier_, choice.isWorthScreening};
    }
    const bool screens = launch.mayRepeat && choice.isWorthScreening;
    const Passes atOnce{screens ? std::optional(choice.tier) : std::nullopt, choice.tier};
    if (choice.tier == Tier::Tuned && choice.isWorthScreening && !choice.isWorthSecondTunedBuild) {
        return {atOnce.screen, detailAfterScreening(launch)};
    }
    if (choice.tier == Tier::Tuned || launch.forced || wantedTier_ || !(policy_.isTuningDue() || programs.wasTuned())) {
        return atOnce;
    }
    const Pass first = launch.mayRepeat ? Pass::Screen : Pass::Detail;
    const Range range = withGroupSize(shape.range);
    if (programs.prepareTuned(first, shape, launch.guessesOwnership, range)) {
        // If screening finds a fault, the quick form names it without another build.
        return launch.mayRepeat ? Passes{Tier::Tuned, Tier::Quick} : Passes{std::nullopt, Tier::Tuned};
    }
    return atOnce;
}

}  // namespace clcheck
