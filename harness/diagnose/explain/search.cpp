#include "diagnose/explain/search.hpp"

#include "diagnose/explain/trial.hpp"

namespace clcheck::explain {
namespace {

std::vector<Placement> allPlacements(const Evidence& evidence) {
    std::vector<Placement> placements;
    for (const auto propose : {proposeChannelsSwapped, proposeTransposed, proposeMirrored, proposeShifted,
                               proposeRowPitch, proposeOtherOutput}) {
        for (Placement& placement : propose(evidence)) {
            placements.push_back(std::move(placement));
        }
    }
    return placements;
}

/// Null, for "none of them", and then each.
template <typename Item>
std::vector<const Item*> noneOrEach(const std::vector<Item>& items) {
    std::vector<const Item*> choices{nullptr};
    for (const Item& item : items) {
        choices.push_back(&item);
    }
    return choices;
}

/// A few samples that say something about values, to sort out hopeless hypotheses cheaply.
std::vector<std::size_t> screeningSample(const Evidence& evidence) {
    constexpr std::size_t screeningSize = 24;
    std::vector<std::size_t> sample;
    for (const std::size_t index : evidence.openSample()) {
        if (sample.size() < screeningSize && !evidence.isUnwritten(index) && evidence.actual.bits(index) != 0) {
            sample.push_back(index);
        }
    }
    return sample;
}

std::optional<Trial> bestTrial(const Evidence& evidence, const std::vector<Reading>& readings,
                               const std::vector<Placement>& placements) {
    // On smooth data most shifts look promising. The first ones are the likeliest.
    constexpr std::size_t mostFullTrials = 24;
    const std::vector<std::size_t> screening = screeningSample(evidence);
    std::vector<std::tuple<double, const Reading*, const Placement*>> shortlist;
    for (const Reading* reading : noneOrEach(readings)) {
        for (const Placement* placement : noneOrEach(placements)) {
            if (const Trial trial(evidence, reading, placement, screening); trial.isPromising()) {
                const bool isPlain = reading == nullptr && placement == nullptr;
                shortlist.emplace_back(isPlain ? HUGE_VAL : trial.score(), reading, placement);
            }
        }
    }
    std::stable_sort(shortlist.begin(), shortlist.end(),
                     [](const auto& left, const auto& right) { return std::get<0>(left) > std::get<0>(right); });
    shortlist.resize(std::min(shortlist.size(), mostFullTrials));

    const std::vector<std::size_t> sample = evidence.openSample();
    std::optional<Trial> best;
    for (const auto& [score, reading, placement] : shortlist) {
        Trial trial(evidence, reading, placement, sample);
        if ((!best || trial.score() > best->score()) && trial.holds(placements.size() + readings.size())) {
            best = std::move(trial);
        }
    }
    return best;
}

}  // namespace

std::vector<Explanation> searchHypotheses(Evidence& evidence) {
    constexpr int mostRounds = 3;
    constexpr double leastShare = 0.05;
    const std::vector<Reading> readings = proposeOtherTypes(evidence);
    const std::vector<Placement> placements = allPlacements(evidence);
    std::vector<Explanation> found;
    for (int round = 0; round < mostRounds && evidence.shareOf(evidence.open.size()) >= leastShare; ++round) {
        const std::optional<Trial> best = bestTrial(evidence, readings, placements);
        std::vector<Explanation> verified = best ? best->verify(evidence.open) : std::vector<Explanation>{};
        if (verified.empty()) {
            break;
        }
        for (Explanation& explanation : verified) {
            if (explanation.share > 0 && (round == 0 || explanation.share >= leastShare)) {
                found.push_back(std::move(explanation));
            }
        }
    }
    return found;
}

}  // namespace clcheck::explain
