#include "tools/mutate/mutator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/process/interruption.hpp"
#include "core/support/text.hpp"
#include "reports/coverage.hpp"
#include "reports/outcome.hpp"
#include "tools/fix/draft.hpp"
#include "tools/mutate/ordinary_runs.hpp"
#include "tools/mutate/switched_trials.hpp"
#include "tools/mutate/witnesses.hpp"
#include "tools/run/verdict.hpp"

namespace clcheck::mutate {
namespace {

/// The driver's time grows faster than the number of mistakes in a build.
constexpr std::size_t mostInBuild = 250;
/// Each of these has a temporary copy of the case's folders meanwhile.
constexpr std::size_t mostPlannedRuns = 128;

constexpr const char* noTime = "the time was up before any mistake was tried";

std::string whyOutputsAreUnjudged(const RunResult& run) {
    if (!run.checks.has(Kind::Mismatch)) {
        return "--checks leaves out `mismatch`, so a wrong output is not noticed";
    }
    if (std::ranges::count(run.allowed, Kind::Mismatch, &Selector::kind) > 0) {
        return "the variant allows `mismatch`, so a wrong output is not noticed";
    }
    std::vector<std::string> names;
    for (const OutputComparison& output : run.outputs) {
        names.insert(names.end(), wasCompared(output) ? 0 : 1, "`" + output.name + "`");
    }
    if (names.empty() && !run.outputs.empty()) {
        return {};
    }
    return fmt::format(
        "{} compared with nothing, so only the checks can notice a mistake there; give the case a `reference` or "
        "`expected` values",
        names.empty() ? "the kernel's results are"
                      : fmt::format("{} {}", fmt::join(names, ", "), names.size() == 1 ? "is" : "are"));
}

std::string kindThatFails(const RunResult& run, bool strict) {
    const Finding* finding = firstUnexpected(run, strict);
    return finding == nullptr ? "expect" : std::string(nameOf(finding->kind));
}

class Mutator {
public:
    Mutator(const fix::Subject& subject, const Variant& variant, Mistakes mistakes, RunResult& run)
        : subject_(subject), variant_(variant), mistakes_(std::move(mistakes)), run_(run), score_(*run.mutation) {}

    void run() {
        const std::size_t rounds = mistakes_.candidates.size() / (mostInBuild * subject_.workers) + 1;
        for (const auto part : inParts(mistakes_.candidates, rounds)) {
            screen(part);
        }
        runTheRest();
        addWitnesses();
        conclude();
    }

private:
    struct Entry {
        const fix::Candidate* candidate = nullptr;
        Mutant mutant;
        bool compiles = true;
    };

    [[nodiscard]] bool hasTime() const { return Clock::now() < subject_.after(1) && interruption() == 0; }

    /// Settles those that need no run of their own.
    void screen(std::span<const fix::Candidate> candidates) {
        const auto effects =
            hasTime() ? effectsOf(subject_, variant_, mistakes_, candidates) : std::vector<fix::Effect>{};
        std::vector<fix::Candidate> switched;
        std::vector<std::size_t> places;
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            const fix::Candidate& candidate = candidates[index];
            if (!effects.empty() && effects[index] != fix::Effect::Unknown) {
                ++(effects[index] == fix::Effect::None ? score_.withoutEffect : score_.notCompiling);
                subject_.onStep(
                    fmt::format("line {}: {}: {}", candidate.line, candidate.message,
                                effects[index] == fix::Effect::None ? "changes nothing" : "does not compile"));
                continue;
            }
            Mutant& mutant = entries_.emplace_back(Entry{&candidate, asMutant(mistakes_, candidate)}).mutant;
            mutant.remark = neverRuns(mutant.location) ? "this line never runs in the case" : "";
            // A switched mistake acts only where it stands. Under --strict, the compiler's warnings could notice it.
            mutant.wasTried = !mutant.remark.empty() && !candidate.choices.empty() && !effects.empty() &&
                              candidate.edits.size() == 1 && !subject_.run.strict;
            if (!mutant.wasTried && !candidate.choices.empty()) {
                switched.push_back(candidate);
                places.push_back(entries_.size() - 1);
            }
        }
        if (switched.empty() || !hasTime()) {
            return;
        }
        const SwitchedVerdicts verdicts = trySwitched(subject_, variant_, run_, switched);
        score_.sharedBuilds += verdicts.builds;
        for (std::size_t index = 0; index < places.size(); ++index) {
            if (const auto kind = verdicts.kinds[index]) {
                Mutant& mutant = entries_[places[index]].mutant;
                mutant.wasTried = mutant.isCaught = true;
                mutant.caughtBy = nameOf(*kind);
            }
        }
        subject_.onStep(fmt::format("tried {} in {}", counted(switched.size(), "mistake"),
                                    counted(verdicts.builds, "shared build")));
    }

    [[nodiscard]] bool neverRuns(const Location& place) const {
        return std::ranges::any_of(
            unreached_, [&](const LineCoverage& line) { return line.line == place.line && line.file == place.file; });
    }

    void runTheRest() {
        const RunSettings settings = settingsForMutants(subject_, variant_, run_);
        for (auto next = entries_.begin(); next != entries_.end() && hasTime();) {
            std::vector<Entry*> open;
            std::vector<PlannedRun> runs;
            for (; next != entries_.end() && runs.size() < mostPlannedRuns; ++next) {
                if (!next->mutant.wasTried) {
                    open.push_back(&*next);
                    runs.push_back({mistakes_.patchOf(*next->candidate).files(), subject_.given});
                }
            }
            const auto outcomes = runOrdinarily(subject_, settings, runs, "checking a mistake");
            for (std::size_t index = 0; index < outcomes.size(); ++index) {
                take(outcomes[index], *open[index]);
            }
        }
        subject_.onStep(fmt::format("checked {} in runs of their own", counted(score_.ownRuns, "mistake")));
    }

    void take(const JobOutcome& outcome, Entry& entry) {
        const RunResult& result = outcome.result;
        if (result.verdict == Verdict::Skipped) {
            return;
        }
        ++score_.ownRuns;
        if (!outcome.error.empty() && !outcome.error.starts_with(variant_.caseFile.string() + ":")) {
            trouble_ = outcome.error;
            return;
        }
        // A case that no longer fits the kernel is like a build error: nobody could overlook it, and it tests nothing.
        entry.compiles =
            outcome.error.empty() && std::ranges::count(result.findings, Kind::BuildError, &Finding::kind) == 0;
        entry.mutant.wasTried = true;
        entry.mutant.isCaught = result.verdict == Verdict::Fail;
        entry.mutant.caughtBy = entry.mutant.isCaught ? kindThatFails(result, subject_.run.strict) : "";
        subject_.onStep(fmt::format("line {}: {}: {}", entry.mutant.location.line, entry.mutant.message,
                                    entry.mutant.isCaught ? result.reason : "passes"));
    }

    void addWitnesses() try {
        std::vector<Mutant*> mutants;
        std::vector<fix::Candidate> survivors;
        for (Entry& entry : entries_) {
            if (entry.mutant.wasTried && !entry.mutant.isCaught) {
                mutants.push_back(&entry.mutant);
                survivors.push_back(*entry.candidate);
            }
        }
        if (survivors.empty()) {
            return;
        }
        const std::vector<std::string> commands = hasTime()
                                                      ? findWitnesses(subject_, variant_, run_, mistakes_, survivors)
                                                      : std::vector<std::string>(survivors.size());
        for (std::size_t index = 0; index < commands.size(); ++index) {
            mutants[index]->witness = commands[index];
        }
        if (const auto left = static_cast<std::size_t>(std::ranges::count(commands, "")); left > 0) {
            const std::string mistakes = counted(left, "mistake");
            score_.notes.push_back(
                hasTime()
                    ? fmt::format("no input is given for {}; the search is short, confirms at most {} inputs, and "
                                  "keeps to what the case lets change",
                                  mistakes, mostConfirmed)
                    : fmt::format("the search for inputs that notice {} was cut short; --budget gives more time",
                                  mistakes));
        }
    } catch (const Error& error) {
        score_.notes.push_back(fmt::format("no other inputs could be tried: {}", error.what()));
    }

    void conclude() {
        score_.notCompiling += std::erase_if(entries_, [](const Entry& entry) { return !entry.compiles; });
        for (Entry& entry : entries_) {
            score_.caught += entry.mutant.isCaught ? 1 : 0;
            score_.untried += entry.mutant.wasTried ? 0 : 1;
            entry.mutant.remark = entry.mutant.isCaught ? "" : entry.mutant.remark;
            run_.mutants->push_back(entry.mutant);
        }
        if (score_.untried == entries_.size()) {
            score_.notes.emplace_back(
                entries_.empty() ? "the launched code has nothing in which a small mistake can be made" : noTime);
            return;
        }
        score_.percent = 100.0 * static_cast<double>(score_.caught) / static_cast<double>(entries_.size());
        if (std::string reason = whyOutputsAreUnjudged(run_); !reason.empty()) {
            score_.notes.insert(score_.notes.begin(), std::move(reason));
        }
        if (score_.untried > 0) {
            const std::string advice =
                interruption() != 0 ? "" : "; give a larger --budget, or smaller sizes with --set";
            score_.notes.push_back(fmt::format("{} of the mistakes were not tried, and count as not noticed{}",
                                               grouped(score_.untried), trouble_.empty() ? advice : ": " + trouble_));
            score_.notes.push_back("the untried ones are at " + listLines(untriedLines(), run_));
        }
    }

    [[nodiscard]] std::vector<LineCoverage> untriedLines() const {
        std::set<std::pair<std::string, unsigned>> places;
        for (const Entry& entry : entries_) {
            if (!entry.mutant.wasTried) {
                places.emplace(entry.mutant.location.file, entry.mutant.location.line);
            }
        }
        std::vector<LineCoverage> lines;
        std::ranges::transform(places, std::back_inserter(lines), [](const auto& place) {
            return LineCoverage{place.first, place.second};
        });
        return lines;
    }

    const fix::Subject& subject_;
    const Variant& variant_;
    const Mistakes mistakes_;
    RunResult& run_;
    MutationScore& score_;
    const std::vector<LineCoverage> unreached_ = linesNeverRun(run_);
    std::vector<Entry> entries_;
    std::string trouble_;  ///< Why clcheck could not run some mutant.
};

}  // namespace

JobOutcome mutateVariant(fix::Subject subject) {
    constexpr double noLimit = 1e6;
    const double budget = std::exchange(subject.budgetSeconds, noLimit);
    JobOutcome outcome =
        runOrdinarily(subject, subject.run, {{{}, subject.given}}, "running the variant as it is").front();
    RunResult& run = outcome.result;
    run.mutants.emplace();
    std::vector<std::string>& notes = run.mutation.emplace().notes;
    if (run.verdict != Verdict::Pass) {
        notes.emplace_back(
            run.verdict == Verdict::Fail
                ? "the variant fails as it is, so that a failure says nothing about a mistake; fix it first"
                : "the variant did not run");
        return outcome;
    }
    subject.onStep("the variant passes as it is");
    const auto start = Clock::now();
    subject.budgetSeconds = secondsSince(subject.start) + budget;
    const Variant variant = fix::Draft(subject, {}).variant(subject.given);
    if (auto mistakes = listMistakes(subject, variant)) {
        subject.onStep("listed " + counted(mistakes->candidates.size(), "edit"));
        Mutator(subject, variant, std::move(*mistakes), run).run();
    } else {
        notes.emplace_back(noTime);
    }
    run.mutation->seconds = secondsSince(start);
    return outcome;
}

}  // namespace clcheck::mutate
