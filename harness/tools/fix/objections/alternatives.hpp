#pragma once

#include "tools/fix/checked_runs.hpp"
#include "tools/fix/screen/screening.hpp"

namespace clcheck::fix {

/// A step of the search at which another edit did as well as the one that was taken.
struct Fork {
    Patch before;
    Candidate chosen;
    Candidate alternative;
};

/// The edits that one step of the search could choose from.
struct Field {
    std::vector<Candidate> listed;
    std::vector<Attempt> attempts;

    /// The edits that are about as small as `chosen`, and that nothing so far speaks against. The smallest first.
    [[nodiscard]] std::vector<Candidate> alternativesOf(const Candidate& chosen) const;
};

/// How a validated patch fares against its alternatives.
struct Contest {
    bool isLost = false;  ///< On some input an alternative matches the reference, and the patch does not.
    /// An alternative that passes all that the patch does, and yet computes something else.
    std::optional<Fork> tie;
    std::string partingName;  ///< What must change for that to show. Empty for the data or the sizes.
};

/// Runs both sides of each fork on the inputs that cannot judge a patch, to see whether they are one computation in two
/// spellings. The result says nothing if `runs` is cut short.
Contest holdContest(const Subject& subject, const Inputs& inputs, CheckedRuns& runs, const Patch& patch,
                    const std::vector<Fork>& forks);

}  // namespace clcheck::fix
