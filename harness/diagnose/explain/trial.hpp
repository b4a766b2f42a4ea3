#pragma once

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

/// One reading and one placement, either of which may be absent, compared with a sample of the mismatches together with
/// the distortion that fits them best.
class Trial {
public:
    Trial(const Evidence& evidence, const Reading* reading, const Placement* placement, Sample sample);

    /// Whether so much of the sample fits that the rest is worth a look.
    [[nodiscard]] bool isPromising() const;
    /// Whether it fits far better than chance, given that `competitors` hypotheses had a go.
    [[nodiscard]] bool holds(std::size_t competitors) const;
    /// The samples explained, less a little for each further assumption.
    [[nodiscard]] double score() const;

    /// Holds it against all open mismatches, and takes out those that it accounts for. Gives its claims with their
    /// exact shares, or none if the sample was misleading.
    [[nodiscard]] std::vector<Explanation> verify(Mismatches& open) const;

private:
    [[nodiscard]] bool rearranges() const { return reading_ != nullptr || placement_ != nullptr; }
    [[nodiscard]] std::size_t sourceOf(std::size_t index) const;
    [[nodiscard]] std::optional<Pair> pairAt(std::size_t index, std::size_t source) const;
    [[nodiscard]] bool isEmptyGap(std::size_t index, std::size_t source) const;
    [[nodiscard]] double leastRate() const;
    [[nodiscard]] bool agrees(const Pair& pair) const;
    [[nodiscard]] bool fits(const Pair& pair) const;
    [[nodiscard]] double rateOfFit() const;
    [[nodiscard]] double rateByChance() const;
    [[nodiscard]] double rateAmongRight() const;
    void chooseDistortion(Pairs differing);

    const Evidence* evidence_;
    const Reading* reading_;
    const Placement* placement_;
    ArrayValues actual_;
    ArrayValues expected_;
    std::vector<std::size_t> indices_;  ///< Of the samples that the hypothesis speaks of.
    std::vector<Pair> pairs_;           ///< Their values.
    std::size_t emptyGaps_ = 0;
    std::size_t agreeing_ = 0;
    std::size_t distorted_ = 0;
    std::optional<Distortion> distortion_;
};

}  // namespace clcheck::explain
