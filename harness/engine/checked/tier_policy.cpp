#include "engine/checked/tier_policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/support/error.hpp"

namespace clcheck {
namespace {

// The figures are those of PoCL and of Intel's CPU runtime; see docs/performance.md.
constexpr double secondsOfAnyBuild = 0.5;
constexpr double checksInlinedInOneSecond = 80;
constexpr double secondsOfAnyLaunch = 3e-4;

constexpr std::size_t fewestScreenedItems = 4096;
// A few milliseconds of the quick form.
constexpr double stepsWorthTuning = 1e6;
// A second build has to save more: that of a long kernel after screening, or a tuned one after a fault.
constexpr double stepsWorthSecondBuild = 3e7;
constexpr double bytesClearedInOneStep = 4;

// Another core does the build, so it starts before the launches have lost all that it costs.
constexpr double shareOfBuildToLose = 0.25;

}  // namespace

std::optional<Tier> tierOfEnvironment() {
    const char* value = std::getenv("CLCHECK_TIER");
    const std::string_view name = value == nullptr ? "" : value;
    if (name != "quick" && name != "tuned" && !name.empty()) {
        throw Error(fmt::format("CLCHECK_TIER is '{}'; it can be 'quick' or 'tuned'", name));
    }
    return name.empty() ? std::nullopt : std::optional(name == "quick" ? Tier::Quick : Tier::Tuned);
}

double TierPolicy::secondsToInline(double share) const {
    return std::pow(share * weight_.checks / checksInlinedInOneSecond, 2);
}

TierPolicy::Choice TierPolicy::choose(std::size_t workItems, std::size_t writtenBytes, double share) const {
    const double steps =
        static_cast<double>(workItems) * weight_.steps + static_cast<double>(writtenBytes) / bytesClearedInOneStep;
    // A build that a launch waits for cannot be given up, so only a short kernel gets the tuned form at once.
    const bool isShort = secondsToInline(share) <= 1;
    const bool isHeavy = steps >= (isShort ? stepsWorthTuning : stepsWorthSecondBuild);
    // A few checks are built as fast inlined, and then no second build is ever needed.
    if (share < 1 && secondsToInline(share) <= secondsOfAnyBuild / 4) {
        return {.tier = Tier::Tuned, .isWorthScreening = true};
    }
    return {.tier = isShort && isHeavy ? Tier::Tuned : Tier::Quick,
            .isWorthScreening = isHeavy && workItems >= fewestScreenedItems,
            .isWorthSecondTunedBuild = steps >= stepsWorthSecondBuild};
}

void TierPolicy::countQuickLaunch(double seconds) {
    quickSeconds_ += std::max(seconds - secondsOfAnyLaunch, 0.0);
}

bool TierPolicy::isTuningDue() const {
    return quickSeconds_ >= shareOfBuildToLose * (secondsOfAnyBuild + secondsToInline());
}

}  // namespace clcheck
