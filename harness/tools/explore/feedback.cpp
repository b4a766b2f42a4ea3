#include "tools/explore/feedback.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cases/data/generate.hpp"

namespace clcheck {
namespace {

enum class SiteFeature : std::uint64_t { Less, Equal, Greater, Difference, DifferentBits, FirstEqualCount };

std::uint64_t featureOf(const Comparison& comparison, SiteFeature feature, std::uint64_t step = 0) {
    return randomBits(randomBits(comparison.site, 0), static_cast<std::uint64_t>(feature) + step);
}

}  // namespace

News Feedback::add(const TrialOutcome& outcome) {
    news_ = News::None;
    for (const LineCoverage& line : outcome.coverage) {
        const std::uint64_t place = streamKey(line.line, line.file);
        addCount(place, line.count);
        for (std::size_t branch = 0; branch < line.branches.size(); ++branch) {
            addCount(streamKey(place + branch, ""), line.branches[branch]);
        }
    }
    for (const Comparison& comparison : outcome.comparisons) {
        addComparison(comparison);
    }
    return news_;
}

bool Feedback::hasGoneAllWays(const Comparison& comparison) const {
    const auto hasBeen = [&](SiteFeature way) { return features_.contains(featureOf(comparison, way)); };
    const bool less = hasBeen(SiteFeature::Less);
    const bool greater = hasBeen(SiteFeature::Greater);
    return hasBeen(SiteFeature::Equal) && (comparison.isAgainstConstant ? less && greater : less || greater);
}

void Feedback::note(std::uint64_t feature, News worth) {
    if (features_.insert(feature).second) {
        news_ = std::max(news_, worth);
    }
}

/// The buckets are 1, 2, 3, 4 to 7, 8 to 15 and so on, up to one for all from 256.
void Feedback::addCount(std::uint64_t place, std::uint64_t count) {
    if (count != 0) {
        note(place, News::Code);
        note(randomBits(place, count < 4 ? count : 1 + std::bit_width(std::min<std::uint64_t>(count, 256))),
             News::Counts);
    }
}

void Feedback::noteDistance(std::uint64_t measure, int distance) {
    int& least = leastDistances_.try_emplace(measure, distance).first->second;
    news_ = distance < least ? News::Code : news_;
    least = std::min(least, distance);
}

void Feedback::addComparison(const Comparison& comparison) {
    // Floats come ever closer by chance, and are seldom meant to be equal.
    const bool isUnmet = !isFloating(comparison.type) && !features_.contains(featureOf(comparison, SiteFeature::Equal));
    std::uint64_t equals = 0;
    for (const auto& [left, right] : comparison.operands) {
        note(featureOf(comparison, left == right  ? SiteFeature::Equal
                                   : left < right ? SiteFeature::Less
                                                  : SiteFeature::Greater),
             News::Code);
        equals += left == right ? 1 : 0;
        if (isUnmet) {
            noteDistance(featureOf(comparison, SiteFeature::Difference),
                         static_cast<int>(std::bit_width(bitsOfInteger(std::abs(left - right)))));
        }
        if (isUnmet && comparison.isEquality) {
            noteDistance(featureOf(comparison, SiteFeature::DifferentBits),
                         std::popcount(bitsOfInteger(left) ^ bitsOfInteger(right)));
        }
    }
    // In a loop that compares with a text, each further letter that matches is a step.
    if (comparison.isEquality) {
        note(featureOf(comparison, SiteFeature::FirstEqualCount, equals), News::Code);
    }
}

}  // namespace clcheck
