#pragma once

#include <span>

#include "tools/fix/draft.hpp"

namespace clcheck::fix {

/// Candidates that brought the output closer to the expected one.
struct Attempt {
    std::vector<Candidate> candidates;  ///< With their numbers filled in.
    double lossShare = 0;               ///< Of the loss without them; 0 when the output is right.
    std::size_t otherInputsPassed = 0;
    bool failsOnOtherInput = false;
    bool isFitted = false;     ///< A number was chosen for it, so that it may be close by mere chance.
    bool strandsCode = false;  ///< An arm of a branch no longer runs, so it may only go round the mistake.

    [[nodiscard]] int cost() const;
};

struct Screened {
    std::vector<Attempt> attempts;  ///< The best first.
    std::size_t tried = 0;          ///< Candidates.
    bool isBlind = false;           ///< The output is right as it is, and so cannot tell candidates apart.
    std::string trouble;            ///< Why a batch could not be run.
};

/// Searches each batch without checks. The first input is one that fails.
Screened screen(const Subject& subject, const Draft& draft, const std::vector<Overrides>& inputs,
                const std::vector<std::span<const Candidate>>& batches);

/// Right before wrong, then by the other inputs, then the smaller.
bool isBetter(const Attempt& first, const Attempt& second);

}  // namespace clcheck::fix
