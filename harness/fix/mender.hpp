#pragma once

#include "fix/checked_runs.hpp"
#include "fix/screen/screening.hpp"

namespace clcheck::fix {

/// A patch, and how far it gets.
struct Stage {
    Patch patch;
    CheckedRun run;              ///< Of the patched files, on an input that still fails if there is one.
    std::optional<Proof> proof;  ///< If the input before that one passes.
    bool isCertain = true;       ///< The code is wrong without each of the edits.
};

struct Search {
    Oracle oracle = Oracle::None;
    std::optional<Stage> offer;    ///< A proven patch, or else the part of one that is beyond doubt.
    std::optional<Stage> refuted;  ///< A patch that fits the case's own input, and not enough others.
    std::size_t rivals = 0;        ///< Larger edits that gave the right output too.
    std::size_t tried = 0;
    std::vector<Attempt> closest;  ///< Of the unpatched variant; the best first.
    bool ranOutOfTime = false;
    std::string trouble;  ///< What kept candidates from being tried.
};

/// Mends one mistake after another, until a patch is proven, nothing helps, or the budget is spent.
class Mender {
public:
    explicit Mender(const Subject& subject);

    /// The variant as it is. Throws Error when it cannot run.
    const CheckedRun& runOriginal();
    /// For a variant with errors.
    Search search();

    [[nodiscard]] const Files& originals() const { return originals_; }

private:
    using Edits = std::vector<Candidate>;

    std::optional<Stage> advance();
    void tryCertain(const std::vector<Candidate>& candidates);
    void tryBuilds(std::vector<Candidate>& unbuilt, int highestCost, std::size_t most);
    bool tryScreening(std::span<const Candidate> candidates, std::vector<Candidate>& unbuilt);
    void check(const std::vector<Edits>& choices);
    void consider(Stage next);
    void keepIfBeyondDoubt();
    void dropNeedlessEdits();
    [[nodiscard]] bool hasCure() const;
    [[nodiscard]] bool isOver() const;

    const Subject& subject_;
    Inputs inputs_;
    CheckedRuns runs_;
    Files originals_;
    std::vector<CheckedRun> original_;
    std::optional<Stage> stage_;
    std::optional<Stage> next_;
    std::vector<Overrides> mendedInputs_;
    Search search_;
    bool isProven_ = false;
};

}  // namespace clcheck::fix
