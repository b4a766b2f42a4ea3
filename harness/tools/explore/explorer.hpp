#pragma once

#include "tools/explore/challenge.hpp"
#include "tools/explore/explore_settings.hpp"
#include "tools/explore/search_space.hpp"

namespace clcheck {

struct Exploration {
    /// That of the shrunk failure, or else that of the case's own input with the lines that any input has run.
    /// It has a `search`, unless the variant was skipped.
    RunResult result;
    std::optional<Overrides> failure;  ///< Shrunk.
    Overrides firstFailure;
};

/// Looks for an input that gives a finding which the variant neither expects nor allows, and shrinks it.
/// Throws Error when the variant cannot run as it stands.
Exploration explore(const SearchSpace& space, const ExploreSettings& settings);

/// For each of so many edits, a shrunk input on which the variant passes and the edit fails, where one is found.
/// It takes no longer than the budget, shrinking included. No ordinary job has confirmed the inputs.
std::vector<std::optional<Overrides>> findInputsThatFail(const SearchSpace& space, const ExploreSettings& settings,
                                                         std::size_t edits, const Challenge& challenge);

/// Call it before the first job: Quirk::CompilesAtLaunch would cost seconds for every group size.
void compileOnceForAllGroups();

}  // namespace clcheck
