#pragma once

#include "tools/fix/objections/alternatives.hpp"
#include "tools/fix/objections/other_variants.hpp"

namespace clcheck::fix {

/// A patch, and how far it gets.
struct Stage {
    Patch patch;
    CheckedRun run;                        ///< Of the patched files, on an input that still fails if there is one.
    std::optional<Validation> validation;  ///< If the input before that one passes.
    bool isCertain = true;                 ///< The code is wrong without each of the edits.
    std::vector<Fork> forks;
};

/// Why a search ended before it had tried all that it could.
enum class Cut { None, Time, Interruption };

struct Search {
    Inputs inputs;
    bool isValidated = false;    ///< The offer passed all its inputs, and nothing speaks against it.
    std::optional<Stage> offer;  ///< A patch that passed all its inputs, or else the part of one that is beyond doubt.
    SideEffects sideEffects;     ///< Of an offer that passed.
    std::optional<Stage> refuted;  ///< A patch that fits the case's own input, and not enough others.
    std::vector<Note> harmful;     ///< Edits that would do for this variant, and break another.
    std::vector<Note> guesses;     ///< Edits that may well do, and that nothing shows to be right.
    Contest contest;
    std::size_t alternatives = 0;  ///< Other edits that gave the right output too.
    std::size_t tried = 0;
    std::vector<Attempt> closest;  ///< Of the unpatched variant; the best first.
    Cut cut = Cut::None;
    std::string trouble;  ///< What kept candidates from being tried.
};

/// Fixes one mistake after another, until a patch is validated, nothing helps, or the budget is spent.
class Fixer {
public:
    explicit Fixer(const Subject& subject);

    /// The variant as it is. Throws Error when it cannot run.
    const CheckedRun& runOriginal();
    /// For a variant with errors.
    Search search();

    [[nodiscard]] const Files& originals() const { return originals_; }

private:
    using Edits = std::vector<Candidate>;

    std::optional<Stage> advance();
    std::pair<Edits, Edits> listUsable();
    void tryCertain(const std::vector<Candidate>& candidates);
    void tryBuilds(std::vector<Candidate>& unbuilt, int highestCost, std::size_t most);
    bool tryScreening(std::span<const Candidate> candidates, std::vector<Candidate>& unbuilt);
    void check(const std::vector<Edits>& choices);
    void consider(Stage next);
    void settle(Stage passed);
    void keepIfBeyondDoubt();
    void noteGuess(const Patch& patch, const std::string& reason);
    [[nodiscard]] bool restsOnCoincidence(Stage& passed, const SideEffects& effects);
    /// It grows when edits are ruled out, which makes another step worth its time.
    [[nodiscard]] std::size_t restrictions() const { return spared_.size() + (avoidsNumbers_ ? 1 : 0); }
    void dropNeedlessEdits(Stage& passed);
    [[nodiscard]] std::vector<Fork> forksWith(const Edits& edits) const;
    [[nodiscard]] bool isCompared() const;
    [[nodiscard]] bool hasCure() const;
    [[nodiscard]] bool isOver() const;

    const Subject& subject_;
    Inputs inputs_;
    CheckedRuns runs_;
    Files originals_;
    std::vector<CheckedRun> original_;
    std::optional<Stage> stage_;
    std::optional<Stage> next_;
    std::vector<Overrides> fixedInputs_;
    Field field_;
    std::set<std::string> spared_;    ///< Kernels whose code must stay, since an edit of it has done harm.
    bool avoidsNumbers_ = false;      ///< A number of the search's own choice has fitted this variant's values only.
    std::set<std::string> suspects_;  ///< The names that such a number may have stood for.
    Search search_;
    bool isSettled_ = false;
};

}  // namespace clcheck::fix
