#include "tools/fix/screen/screening.hpp"

#include <algorithm>

#include "tools/fix/screen/running_batches.hpp"

namespace clcheck::fix {
namespace {

void addAttempts(std::span<const Candidate> batch, const BatchOutcome& outcome, std::size_t inputs,
                 Screened& screened) {
    const auto& scores = outcome.scores;
    const double unchanged = scores.contains({}) ? std::min(scores.at({}).loss, 2.0) : 2;
    screened.isBlind = screened.isBlind || unchanged == 0;
    screened.trouble = outcome.trouble.empty() ? screened.trouble : outcome.trouble;
    std::set<std::size_t> tried;
    for (const auto& [trial, score] : scores) {
        const auto& [input, picks] = trial;
        tried.insert(picks.empty() ? 0 : picks.front().candidate);
        if (input != 0 || picks.empty() || score.loss >= unchanged) {
            continue;
        }
        Attempt& attempt = screened.attempts.emplace_back(Attempt{.lossShare = score.loss / unchanged});
        attempt.strandsCode = scores.contains({}) && score.arms < scores.at({}).arms;
        for (const auto& [candidate, number] : picks) {
            attempt.isFitted = attempt.isFitted || batch[candidate].numberKind != NumberKind::None;
            attempt.candidates.push_back(withNumber(batch[candidate], number));
        }
        for (std::size_t other = 1; other < inputs; ++other) {
            if (const auto known = scores.find({other, picks}); known != scores.end()) {
                attempt.otherInputsPassed += known->second.loss == 0 ? 1 : 0;
                attempt.failsOnOtherInput = attempt.failsOnOtherInput || known->second.loss > 0;
            }
        }
    }
    screened.tried += tried.size();
}

}  // namespace

int Attempt::cost() const {
    int sum = strandsCode ? 10 : 0;
    for (const Candidate& candidate : candidates) {
        sum += candidate.cost + 10;
    }
    return sum;
}

bool isBetter(const Attempt& first, const Attempt& second) {
    return std::tuple(first.lossShare, second.otherInputsPassed, first.cost()) <
           std::tuple(second.lossShare, first.otherInputsPassed, second.cost());
}

Screened screen(const Subject& subject, const Draft& draft, const std::vector<Overrides>& inputs,
                const std::vector<std::span<const Candidate>>& batches) {
    std::vector<Variant> variants;
    for (const Overrides& input : inputs) {
        try {
            variants.push_back(draft.variant(input));
        } catch (const CaseError&) {
            continue;  // An edit of the case has ruled this input out.
        }
    }
    const BatchTask task{searchBatch, {.spoilsUnwritten = variants.front().allowed.empty()}};
    const std::vector<BatchOutcome> outcomes = runBatches(subject, variants, batches, task);
    Screened screened;
    for (std::size_t index = 0; index < batches.size(); ++index) {
        addAttempts(batches[index], outcomes[index], variants.size(), screened);
    }
    std::ranges::stable_sort(screened.attempts, isBetter);
    return screened;
}

}  // namespace clcheck::fix
