#include "tools/mutate/witnesses.hpp"

#include <algorithm>

#include "core/support/text.hpp"
#include "tools/explore/explorer.hpp"
#include "tools/fix/draft.hpp"
#include "tools/mutate/ordinary_runs.hpp"
#include "tools/mutate/switched_trials.hpp"

namespace clcheck::mutate {
namespace {

constexpr std::size_t mostInputs = 400;
constexpr std::size_t mostSwitched = 250;
// Each of these costs a build.
constexpr std::size_t mostChecked = 5;

/// One build with all survivors in it, which lives in the search's worker.
class SwitchedChallenge {
public:
    SwitchedChallenge(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                      std::span<const fix::Candidate> batch)
        : subject_(subject), variant_(variant), unchanged_(unchanged), source_(batch) {}

    bool fails(const PassedInput& passed, std::size_t candidate) {
        if (!std::ranges::equal(passed.variant.launches, variant_.launches, {}, &LaunchSpec::options,
                                &LaunchSpec::options)) {
            return false;
        }
        if (!bench_) {
            std::filesystem::current_path(variant_.directory);
            bench_.emplace(passed.session, variant_, source_, rulesFor(subject_, unchanged_));
            bench_->build(bench_->guard());
        }
        if (auto words = passed.input.asOptions(); input_ != words) {
            input_ = std::move(words);
            isRight_ = bench_->take(0, passed.recording) && bench_->calibrate(0).score.loss == 0;
        }
        return isRight_ && failureShownBy(bench_->run(0, {{candidate}}).score, subject_, unchanged_);
    }

private:
    const fix::Subject& subject_;
    const Variant& variant_;
    const RunResult& unchanged_;
    fix::SwitchedSource source_;
    std::optional<fix::TestBench> bench_;
    std::optional<std::vector<std::string>> input_;
    bool isRight_ = false;
};

class WitnessSearch {
public:
    WitnessSearch(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                  const Mistakes& mistakes, const std::vector<fix::Candidate>& survivors)
        : subject_(subject), variant_(variant), unchanged_(unchanged), mistakes_(mistakes), survivors_(survivors) {}

    std::vector<std::string> run() {
        searchSwitched();
        searchChecked();
        return confirmed();
    }

private:
    [[nodiscard]] fix::Files filesOf(std::size_t survivor) const {
        return mistakes_.patchOf(survivors_[survivor]).files();
    }

    void search(const std::vector<std::size_t>& chosen, double shareOfBudget, const Challenge& challenge) {
        const double left = subject_.budgetSeconds - secondsSince(subject_.start);
        if (chosen.empty() || left <= 0) {
            return;
        }
        ExploreSettings settings{.run = settings_, .device = subject_.device};
        settings.seed = variant_.seed;
        settings.trials = mostInputs;
        settings.budgetSeconds = std::min(shareOfBudget * subject_.budgetSeconds, left);
        settings.onProgress = subject_.onProgress;
        const auto found = findInputsThatFail(space_, settings, chosen.size(), challenge);
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            if (found[index]) {
                inputs_[chosen[index]] = *found[index];
            }
        }
        subject_.onStep("searched for inputs that notice " + counted(chosen.size(), "mistake"));
    }

    void searchSwitched() {
        constexpr double shareOfBudget = 0.04;
        std::vector<std::size_t> chosen;
        std::vector<fix::Candidate> batch;
        for (std::size_t index = 0; index < survivors_.size() && batch.size() < mostSwitched; ++index) {
            if (!survivors_[index].choices.empty()) {
                chosen.push_back(index);
                batch.push_back(survivors_[index]);
            }
        }
        SwitchedChallenge challenge(subject_, variant_, unchanged_, batch);
        search(chosen, shareOfBudget, std::bind_front(&SwitchedChallenge::fails, &challenge));
    }

    /// Those that cannot be switched come first. Of the others, only the checks may notice some.
    void searchChecked() {
        constexpr double shareOfBudget = 0.06;
        std::vector<std::size_t> chosen;
        for (std::size_t index = 0; index < survivors_.size(); ++index) {
            chosen.insert(chosen.end(), inputs_.contains(index) ? 0 : 1, index);
        }
        std::stable_partition(chosen.begin(), chosen.end(),
                              [&](std::size_t index) { return survivors_[index].choices.empty(); });
        chosen.resize(std::min(chosen.size(), mostChecked));
        std::map<std::size_t, fix::Draft> drafts;
        for (const std::size_t index : chosen) {
            drafts.try_emplace(index, subject_, filesOf(index));
        }
        search(chosen, shareOfBudget, [&](const PassedInput& passed, std::size_t edit) {
            return passed.fails(drafts.at(chosen[edit]).variant(passed.input));
        });
    }

    [[nodiscard]] std::vector<std::string> confirmed() const {
        std::vector<PlannedRun> runs;
        std::vector<std::size_t> chosen;
        for (auto entry = inputs_.begin(); entry != inputs_.end() && chosen.size() < mostConfirmed; ++entry) {
            chosen.push_back(entry->first);
            runs.insert(runs.end(), {{{}, entry->second}, {filesOf(entry->first), entry->second}});
        }
        const auto outcomes = runOrdinarily(subject_, settings_, runs, "confirming an input");
        std::vector<std::string> commands(survivors_.size());
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            const RunResult& without = outcomes[2 * index].result;
            const auto& [with, error] = outcomes[2 * index + 1];
            if (without.verdict == Verdict::Pass && with.verdict == Verdict::Fail && error.empty()) {
                commands[chosen[index]] = without.reproduce;
            }
        }
        return commands;
    }

    const fix::Subject& subject_;
    const Variant& variant_;
    const RunResult& unchanged_;
    const Mistakes& mistakes_;
    const std::vector<fix::Candidate>& survivors_;
    const SearchSpace space_{subject_.file, subject_.id, subject_.given};
    const RunSettings settings_ = settingsForMutants(subject_, variant_, unchanged_);
    std::map<std::size_t, Overrides> inputs_;  ///< By survivor.
};

}  // namespace

std::vector<std::string> findWitnesses(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                                       const Mistakes& mistakes, const std::vector<fix::Candidate>& survivors) {
    return WitnessSearch(subject, variant, unchanged, mistakes, survivors).run();
}

}  // namespace clcheck::mutate
