#pragma once

#include "tools/explore/explore_settings.hpp"
#include "tools/explore/search_space.hpp"

namespace clcheck {

/// Runs single inputs of a search as `clcheck run` would. No TrialWorker may be running meanwhile.
class OrdinaryJobs {
public:
    /// `run` takes the place of that in `settings`.
    OrdinaryJobs(const SearchSpace& space, const ExploreSettings& settings, const RunSettings& run)
        : space_(space), settings_(settings), run_(run) {}

    [[nodiscard]] Job jobFor(const Overrides& input) const;
    [[nodiscard]] JobOutcome run(const Overrides& input, const std::string& activity) const;
    /// The first finding that fails the variant.
    [[nodiscard]] const Finding* faultIn(const RunResult& result) const;
    /// Of a failure with a group size other than the one that the case fixes, which the author may never use.
    [[nodiscard]] std::optional<std::string> noteOnOtherGroups(Clock::time_point deadline) const;

private:
    const SearchSpace& space_;
    const ExploreSettings& settings_;
    const RunSettings& run_;
};

}  // namespace clcheck
