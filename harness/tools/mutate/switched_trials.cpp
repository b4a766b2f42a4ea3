#include "tools/mutate/switched_trials.hpp"

#include <algorithm>

#include "tools/fix/screen/running_batches.hpp"

namespace clcheck::mutate {
namespace {

/// A build of its own is not worth it for fewer.
constexpr std::size_t fewestInBuild = 40;
/// An output that is nearer than this many tolerances gets its own run, which derives the mutant's own.
constexpr double roundingMargin = 16;
constexpr std::size_t runsBetweenSelfTests = 16;

/// Whether every fault of this kind would fail the variant.
bool alwaysFails(Kind kind, const fix::Subject& subject, const RunResult& run) {
    const auto names = [&](const Selector& selector) { return selector.kind == kind; };
    if (run.checks.complement().has(kind) || std::ranges::any_of(run.allowed, names) ||
        std::ranges::any_of(run.expectations, names, &Expectation::selector)) {
        return false;
    }
    const auto silences = [&](const Suppression& entry) { return !entry.kind || names(*entry.kind); };
    const auto hasComment = [](const auto& source) { return source.second.find("clcheck:") != std::string::npos; };
    return !canBeSilenced(kind) ||
           (std::ranges::none_of(subject.run.suppressions, silences) && std::ranges::none_of(run.sources, hasComment) &&
            run.uncheckedLaunches == 0 && std::ranges::count(run.findings, Kind::Unchecked, &Finding::kind) == 0);
}

void tryEach(std::span<const fix::Candidate> batch, const fix::SwitchedSource& /*source*/,
             const fix::Measures& measures) {
    // After a stray write that no guard has stopped, every later candidate might seem wrong.
    const auto testSelf = [&] {
        if (measures.freshLoss() != 0) {
            throw Error("the unchanged kernels are not right in the shared build");
        }
    };
    for (std::size_t index = 0; index < batch.size(); ++index) {
        if (index % runsBetweenSelfTests == 0) {
            testSelf();
        }
        measures.loss({{index}});
    }
    testSelf();
}

std::optional<Kind> kindShownBy(const fix::Score& score) {
    if (score.loss == 0 || score.loss == fix::lostRun) {
        return std::nullopt;
    }
    if (score.goesOutside || score.dividesByZero) {
        return score.goesOutside ? Kind::OutOfBounds : Kind::DivisionByZero;
    }
    return score.runsTooLong ? Kind::Timeout : Kind::Mismatch;
}

}  // namespace

fix::BenchRules rulesFor(const fix::Subject& subject, const RunResult& unchanged) {
    return {.needsExpected = false,
            .spoilsUnwritten = alwaysFails(Kind::Uninitialized, subject, unchanged) &&
                               alwaysFails(Kind::UnwrittenOutput, subject, unchanged),
            .roundingMargin = roundingMargin,
            .waitsForLoops = true};
}

std::optional<Kind> failureShownBy(const fix::Score& score, const fix::Subject& subject, const RunResult& unchanged) {
    const auto kind = kindShownBy(score);
    return kind && alwaysFails(*kind, subject, unchanged) ? kind : std::nullopt;
}

SwitchedVerdicts trySwitched(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                             std::span<const fix::Candidate> candidates) {
    const fix::BatchTask task{tryEach, rulesFor(subject, unchanged)};
    const auto batches =
        inParts(candidates, std::clamp<std::size_t>(candidates.size() / fewestInBuild, 1, subject.workers));
    const std::vector<fix::BatchOutcome> outcomes = runBatches(subject, {variant}, batches, task);
    SwitchedVerdicts verdicts{.builds = batches.size()};
    for (std::size_t batch = 0; batch < batches.size(); ++batch) {
        const auto& [scores, trouble] = outcomes[batch];
        if (!trouble.empty()) {
            subject.onStep("a shared build is of no use: " + trouble);
        }
        for (std::size_t index = 0; index < batches[batch].size(); ++index) {
            const auto score = scores.find({0, {{index}}});
            const bool isKnown = score != scores.end() && trouble.empty();
            verdicts.kinds.push_back(isKnown ? failureShownBy(score->second, subject, unchanged) : std::nullopt);
        }
    }
    return verdicts;
}

}  // namespace clcheck::mutate
