#pragma once

#include <mutex>

#include "engine/checked/program_cache.hpp"

namespace clcheck {

/// Moves one kernel from the quick form to the tuned one, as its launches come to repay that.
class Tuning {
public:
    struct Circumstances {
        bool mayRepeat = false;
        bool guessesOwnership = true;
        double shareOfChecks = 1;
    };

    Tuning(KernelWeight weight, const KernelSignature& signature) : policy_(weight), signature_(signature) {}

    Passes choose(ProgramCache& programs, const LaunchShape& shape, const Circumstances& launch);
    [[nodiscard]] bool isWorthScreening(const Range& range) const {
        return policy_.choose(range.workItems(), 0).isWorthScreening;
    }
    void countQuickLaunch(double seconds) { policy_.countQuickLaunch(seconds); }
    /// What the driver chose for a global size.
    void noteGroupSize(const std::array<std::size_t, 3>& global, std::optional<std::array<std::size_t, 3>> group);

private:
    [[nodiscard]] std::size_t writtenBytes(const LaunchShape& shape) const;
    Range withGroupSize(Range range);
    Form detailAfterScreening(const Circumstances& launch);

    TierPolicy policy_;
    const KernelSignature& signature_;
    std::optional<Tier> wantedTier_ = tierOfEnvironment();
    std::mutex mutex_;
    Range lastDetailed_;
    std::atomic<bool> hasScreened_ = false;
};

}  // namespace clcheck
