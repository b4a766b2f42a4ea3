#include "tools/explore/explorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/process/interruption.hpp"
#include "core/support/listing.hpp"
#include "core/support/text.hpp"
#include "tools/explore/ordinary_jobs.hpp"
#include "tools/explore/plausibility.hpp"
#include "tools/explore/shrinker.hpp"
#include "tools/explore/tally.hpp"
#include "tools/explore/trial_plan.hpp"

namespace clcheck {
namespace {

constexpr const char* adviceOnSamples = "say what is legal with a `shape` and refill = { range = [LOW, HIGH] }";

class Explorer {
public:
    Explorer(const SearchSpace& space, const ExploreSettings& settings)
        : space_(space), settings_(settings), run_(settings.run), deadline_(settings.after(1)) {
        worker_.onWaiting = [this] { showProgress(); };
    }

    Exploration explore() {
        runOwnInput();
        if (own_.verdict == Verdict::Skipped) {
            return {std::move(own_)};
        }
        Tally tally(space_, own_, run_.countsLines);
        std::string ending = "failure";
        if (const Finding* fault = jobs_.faultIn(own_)) {
            shrinkOwnFailure(Finding(*fault));
        } else {
            ending = search(tally);
        }
        SearchSummary summary = tally.summary();
        summary.ending = ending;
        summary.builds = worker_.builds();
        summary.seconds = searchSeconds_;
        if (found_.failure) {
            summary.changes = describeChanges(*found_.failure, fuzzer_.buffersOf(*found_.failure));
            summary.notes.clear();
        } else {
            if (const auto sorted = samples(true); !sorted.empty()) {
                notes_.push_back(
                    fmt::format("the case's numbers in {} ascend, so they kept their order and their ends; {}",
                                listInWords(sorted, sorted.size()), adviceOnSamples));
            }
            if (fuzzer_.hasLeftSomeOut()) {
                notes_.emplace_back("some larger inputs were left out for their cost; --set tries one size");
            }
            worker_.stop();
            if (auto note = jobs_.noteOnOtherGroups(std::max(deadline_, settings_.after(0.2)))) {
                notes_.push_back(std::move(*note));
            }
            summary.doubt = doubtAfter(ending, tally);
            summary.notes.insert(summary.notes.end(), space_.remarks().begin(), space_.remarks().end());
            found_.result = std::move(own_);
        }
        summary.notes.insert(summary.notes.end(), notes_.begin(), notes_.end());
        if (!summary.doubt.empty()) {
            found_.result.verdict = Verdict::Skipped;
            found_.result.reason = "the search is inconclusive: " + summary.doubt;
        }
        found_.result.search = std::move(summary);
        return std::move(found_);
    }

private:
    /// A fault whose inputs were doubtful or did not fail again is looked into this often, and then passed over.
    static constexpr std::size_t mostLooksAtFault = 4;

    void showProgress() const { settings_.onProgress(activity_); }

    JobOutcome runJob(const Overrides& input, const std::string& activity) {
        worker_.stop();
        return jobs_.run(input, activity);
    }

    void runOwnInput() {
        JobOutcome outcome = runJob(space_.given(), "running the case's own input");
        if (!outcome.error.empty()) {
            throw Error(outcome.error);
        }
        own_ = std::move(outcome.result);
        for (const OutputComparison& output : own_.outputs) {
            worker_.ownAbsoluteLimits[output.name] = output.limits.absolute.value_or(0);
        }
        // A kernel that hangs on some input must show it within the budget.
        const double ample = std::ceil(10 + 200 * (own_.seconds.checkedKernel + own_.seconds.reference));
        run_.timeoutSeconds = run_.timeoutSeconds.value_or(std::min(ample, space_.original().timeoutSeconds));
    }

    /// Whether an ordinary job fails too. Its result is then the one to report.
    bool confirm(const Overrides& input) {
        JobOutcome outcome = runJob(input, "confirming a failure");
        const Finding* fault = outcome.error.empty() ? jobs_.faultIn(outcome.result) : nullptr;
        if (fault == nullptr || fault->kind == Kind::LaunchError) {
            return false;
        }
        found_.failure = input;
        found_.result = std::move(outcome.result);
        return true;
    }

    TrialOutcome rerun(Trial trial, const Overrides& input, Clock::time_point deadline) {
        trial.input = input;
        showProgress();
        return worker_.run(trial, deadline).value_or(TrialOutcome{});
    }

    /// Only the same fault counts. `outcome` becomes that of the shrunk input.
    Overrides shrink(const Trial& trial, const Finding& fault, TrialOutcome& outcome, Clock::time_point deadline) {
        activity_ = "shrinking";
        return shrinkInput(space_, fuzzer_, trial.input, deadline, [&](const Overrides& input) {
            TrialOutcome simpler = rerun(trial, input, deadline);
            const bool fails = simpler.has(fault);
            if (fails) {
                outcome = std::move(simpler);
            }
            return fails;
        });
    }

    void shrinkOwnFailure(const Finding& fault) {
        const Overrides& given = found_.firstFailure = space_.given();
        TrialOutcome outcome;
        const Overrides shrunk =
            fault.kind == Kind::BuildError || fault.kind == Kind::LaunchError
                ? given
                : shrink({given, std::min(fuzzer_.form(), SearchForm::Quick)}, fault, outcome, settings_.after(1));
        if (fingerprintOf(shrunk) == fingerprintOf(given) || !confirm(shrunk)) {
            found_.failure = given;
            found_.result = own_;
        }
    }

    /// The buffers of which the case only shows some contents, so that no search can be known to have tried all.
    [[nodiscard]] std::vector<std::string> samples(bool onlySorted = false) const {
        std::vector<std::string> quoted;
        const InputBuffers buffers = fuzzer_.buffersOf(space_.start());
        for (const InputBuffer& buffer : buffers.all()) {
            if (onlySorted ? buffer.keepsOrderOfSample() : !buffer.isStated()) {
                quoted.push_back("`" + buffer.name() + "`");
            }
        }
        return quoted;
    }

    /// Gives the ending.
    std::string search(Tally& tally) {
        std::optional<Clock::time_point> start;
        while (tally.inputs() <= settings_.trials.value_or(SIZE_MAX)) {
            activity_ = "searching: " + counted(tally.inputs(), "input");
            showProgress();
            const std::optional<Proposal> proposal = fuzzer_.next(!settings_.trials);
            if (!proposal) {
                const bool isComplete = space_.isSmall() && !fuzzer_.hasLeftSomeOut() && samples().empty();
                return fuzzer_.isSaturated() && !settings_.trials ? "saturated" : isComplete ? "complete" : "stuck";
            }
            // The first input builds, and that may not use up the time of all others.
            std::optional<TrialOutcome> outcome =
                worker_.run(proposal->trial, start ? deadline_ : Clock::time_point::max());
            if (!outcome) {
                return interruption() != 0 ? "interrupted" : "budget";
            }
            if (!start) {
                start = Clock::now();
                deadline_ = std::max(deadline_, settings_.after(0.5));
                lastDeadline_ = deadline_ + (settings_.after(1) - *start);
            }
            searchSeconds_ = secondsSince(*start);
            tally.add(*proposal, *outcome);
            noteNewWarnings(proposal->trial.input, *outcome);
            if (!outcome->faults.empty() && isFailure(*proposal, *outcome)) {
                return "failure";
            }
            fuzzer_.learn(*proposal, std::move(*outcome));
        }
        return "trials";
    }

    /// A warning does not end the search, but the first of each kind that the case's own input lacks is told.
    void noteNewWarnings(const Overrides& input, const TrialOutcome& outcome) {
        for (const TrialWarning& warning : outcome.warnings) {
            const auto isSame = [&](const Finding& own) {
                return own.kind == warning.kind && own.location == warning.location;
            };
            if (std::ranges::none_of(own_.findings, isSame) && warnedKinds_.insert(warning.kind).second) {
                const std::string what = warning.kind == Kind::Mismatch
                                             ? "tiny outputs that lose digits, within the limit of the case's own,"
                                             : fmt::format("the warning `{}`", nameOf(warning.kind));
                notes_.push_back(
                    fmt::format("an input gave {} at {}:{}, which --strict would count as a failure:\n    {}", what,
                                warning.location.file, warning.location.line, jobs_.jobFor(input).reproduce));
            }
        }
    }

    /// Whether the fault may be another than those that were looked into and passed over.
    bool deservesLook(const Overrides& input, const TrialOutcome& outcome) {
        const Finding& fault = outcome.faults.front();
        const InputBuffers buffers = fuzzer_.buffersOf(input);
        const auto guesses = [&](Reach reach) {
            return std::ranges::any_of(buffers.all(), [&](const InputBuffer& buffer) {
                const ContentsPatch& patch = patchOf(input, buffer);
                return !buffer.isStated() && !patch.empty() && buffer.allows(patch, reach);
            });
        };
        const bool isGuessed = guesses(Reach::Free);
        const std::size_t looks =
            looksAtFault_[{fault.kind, fault.location.file, fault.location.line, isGuessed, guesses(Reach::Shown)}]++;
        const bool isNew = failingCode_.add(outcome) == News::Code;
        return looks < mostLooksAtFault || (isGuessed && isNew);
    }

    /// Shrinks, judges and confirms.
    bool isFailure(const Proposal& proposal, TrialOutcome outcome) {
        const Finding fault = outcome.faults.front();
        const Trial& trial = proposal.trial;
        // The case's own input has shown that the reference can answer in time, so a larger one is merely large.
        if (outcome.isReferenceLate && proposal.isCostly && bulkOf(proposal.variant) > bulkOf(space_.original())) {
            fuzzer_.slowDown(proposal);
            return false;
        }
        if (!deservesLook(trial.input, outcome)) {
            return false;
        }
        // Each step of shrinking would wait for a launch that is only long.
        const bool mayBeLong = fault.kind == Kind::Timeout && (proposal.isCostly || trial.limitSeconds == 0);
        if (mayBeLong && trial.input.patches.empty()) {
            if (!confirm(trial.input)) {
                fuzzer_.slowDown(proposal);
                return false;
            }
            lastDeadline_ = settings_.after(1);
        }
        const Clock::time_point deadline = std::min(settings_.after(1), lastDeadline_);
        const Overrides shrunk = shrink(trial, fault, outcome, deadline);
        const InputBuffers buffers = fuzzer_.buffersOf(shrunk);
        const std::vector<std::string> doubtful =
            doubtfulBuffers({shrunk, buffers, outcome, fault},
                            [&](const Overrides& input) { return rerun(trial, input, settings_.after(1)); });
        if (!doubtful.empty()) {
            noteDoubtfulFailure(shrunk, fault, doubtful);
            return false;
        }
        found_.firstFailure = trial.input;
        if (confirm(shrunk) || found_.failure ||
            (fingerprintOf(shrunk) != fingerprintOf(trial.input) && confirm(trial.input))) {
            return true;
        }
        if (fault.kind == Kind::Timeout) {
            fuzzer_.slowDown(proposal);
        } else if (interruption() == 0 && unconfirmed_++ == 0) {
            notes_.push_back(fmt::format("an input gave `{}` in the search, but not when it ran alone:\n    {}",
                                         nameOf(fault.kind), jobs_.jobFor(shrunk).reproduce));
        }
        return false;
    }

    void noteDoubtfulFailure(const Overrides& input, const Finding& fault, const std::vector<std::string>& buffers) {
        std::vector<std::string> quoted;
        const bool isFatal = fault.kind == Kind::Timeout || fault.kind == Kind::Crash;
        bool isNews = false;
        for (const std::string& buffer : buffers) {
            // Every further hang or crash would cost seconds.
            isFatal ? fuzzer_.freeze(buffer) : fuzzer_.narrow(buffer);
            isNews = doubtedBuffers_.insert(buffer).second || isNews;
            quoted.push_back("`" + buffer + "`");
        }
        if (isNews && (isFatal || jobs_.faultIn(runJob(input, "confirming a failure").result) != nullptr)) {
            notes_.push_back(
                fmt::format("other numbers in {} give `{}` at {}:{}. That is not counted, since they may be illegal; "
                            "if they are not, say so with refill = {{ range = [LOW, HIGH] }}\n    {}",
                            listInWords(quoted, quoted.size()), nameOf(fault.kind), fault.location.file,
                            fault.location.line, jobs_.jobFor(input).reproduce));
        }
    }

    [[nodiscard]] std::string doubtAfter(const std::string& ending, const Tally& tally) const {
        if (unconfirmed_ >= mostLooksAtFault) {
            return "inputs kept failing in the search, but not when they ran alone";
        }
        if (own_.uncheckedLaunches > 0 && !space_.original().hasReference()) {
            return "a kernel cannot be checked, and there is no reference; 'clcheck run' says why";
        }
        const bool isAllThatWasWanted = ending == "trials" || (ending == "complete" && !tally.wereMostRefused());
        const std::string shortcoming = isAllThatWasWanted ? "" : tally.shortcoming();
        if (shortcoming.empty()) {
            return {};
        }
        if (ending == "budget" || ending == "interrupted") {
            return shortcoming +
                   (ending == "budget" ? " before the time was up; --budget gives more" : " before the interruption");
        }
        if (tally.wereMostRefused()) {
            return shortcoming + ", since the others did not fit the case's data or the device";
        }
        if (fuzzer_.hasLeftSomeOut()) {
            return shortcoming + ", since other inputs would take too long; make the case smaller";
        }
        if (const auto shown = samples(); !shown.empty() && space_.isSmall()) {
            return fmt::format("{}, since it kept to numbers like those in {}; {}", shortcoming,
                               listInWords(shown, shown.size()), adviceOnSamples);
        }
        return shortcoming + ", since no other legal input was found; see that the constraints and `local` leave room";
    }

    const SearchSpace& space_;
    const ExploreSettings& settings_;
    RunSettings run_;
    Clock::time_point deadline_;
    Clock::time_point lastDeadline_;  ///< For shrinking.
    OrdinaryJobs jobs_{space_, settings_, run_};
    TrialWorker worker_{space_, run_, settings_.device};
    Fuzzer fuzzer_{space_, worker_, settings_.seed};
    RunResult own_;
    Exploration found_;
    std::string activity_;
    double searchSeconds_ = 0;
    std::map<std::tuple<Kind, std::string, unsigned, bool, bool>, std::size_t> looksAtFault_;
    Feedback failingCode_;
    std::size_t unconfirmed_ = 0;
    std::set<std::string> doubtedBuffers_;
    std::set<Kind> warnedKinds_;
    std::vector<std::string> notes_;
};

}  // namespace

void compileOnceForAllGroups() {
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

Exploration explore(const SearchSpace& space, const ExploreSettings& settings) {
    compileOnceForAllGroups();
    return Explorer(space, settings).explore();
}

}  // namespace clcheck
