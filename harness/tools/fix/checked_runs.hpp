#pragma once

#include <set>

#include "tools/fix/inputs.hpp"
#include "tools/fix/patch/patch.hpp"

namespace clcheck::fix {

/// An ordinary run of patched files, as `clcheck run` would make it.
struct CheckedRun {
    Overrides input;
    RunResult result;
    std::string refusal;          ///< Why it could not be made or finished.
    std::vector<Finding> errors;  ///< Those that the variant only expects count too.

    [[nodiscard]] bool isClean() const { return refusal.empty() && errors.empty(); }
    [[nodiscard]] bool has(Kind kind) const;
    [[nodiscard]] std::set<Kind> kinds() const;
    /// Whether it ran, and no check but those of the outputs found an error.
    [[nodiscard]] bool hasOnlyWrongOutputs() const;
    /// Whether each output has expected values.
    [[nodiscard]] bool comparesAllOutputs() const;
    /// The kinds of its errors, and its input.
    [[nodiscard]] std::string summary() const;
    /// For telling progress: it grows with the kinds of error, their sites and the share of wrong elements.
    [[nodiscard]] double badness() const;
};

struct Validation {
    bool isFinished = true;
    bool holdsOnOwnSize = false;    ///< With the case's data, and with other seeds.
    bool failsOnScalar = false;     ///< It fits only some values of one.
    std::vector<Overrides> passed;  ///< Inputs other than the case's own.
    std::size_t failed = 0;
    std::size_t inconclusive = 0;       ///< They were refused or seem illegal, or only float noise differs.
    std::optional<CheckedRun> failure;  ///< The first.

    [[nodiscard]] bool holds() const { return isFinished && !failure; }
};

class CheckedRuns {
public:
    CheckedRuns(const Subject& subject, const Inputs& inputs) : subject_(subject), inputs_(inputs) {}

    /// The unpatched variant on its own input, and on the small one if there is one. It sets the others' time limit.
    std::vector<CheckedRun> runOriginal();
    std::vector<CheckedRun> run(const std::vector<Patch>& patches, const Overrides& input);
    /// `known` is an input on which the patch has passed.
    Validation validate(const Patch& patch, const std::optional<Overrides>& known);
    /// Runs whose outputs keep their values, of any variant. One for each input, unless the search is cut short.
    [[nodiscard]] std::vector<CheckedRun> runForValues(const VariantId& id, const Files& files,
                                                       const std::vector<Overrides>& inputs) const;
    /// Of the errors of the unpatched variant.
    [[nodiscard]] const std::set<Kind>& originalKinds() const { return originalKinds_; }
    /// Whether no more runs can be made.
    [[nodiscard]] bool isCutShort() const;

private:
    using Watcher = std::function<bool(CheckedRun)>;

    void runAll(const VariantId& id, const std::vector<std::pair<Files, Overrides>>& runs, const RunSettings& settings,
                std::optional<Clock::time_point> deadline, const std::string& activity, const Watcher& watch) const;

    const Subject& subject_;
    const Inputs& inputs_;
    RunSettings settings_;
    std::size_t uncheckedLaunches_ = 0;
    std::set<Kind> originalKinds_;
    std::set<std::string> racedObjects_;  ///< In the unpatched variant.
};

}  // namespace clcheck::fix
