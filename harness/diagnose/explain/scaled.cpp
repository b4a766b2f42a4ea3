#include <fmt/core.h>

#include "diagnose/explain/hypotheses.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck::explain {
namespace {

/// A pair with the median ratio among the large values, in which rounding matters least.
std::optional<Pair> tellingPair(Pairs pairs) {
    std::vector<Pair> large(pairs.begin(), pairs.end());
    std::erase_if(large, [](const Pair& pair) { return pair.expected == 0 || !std::isfinite(pair.expected); });
    if (large.empty()) {
        return std::nullopt;
    }
    const auto end = large.begin() + (std::ssize(large) + 3) / 4;
    std::nth_element(large.begin(), end - 1, large.end(), [](const Pair& left, const Pair& right) {
        return std::abs(left.expected) > std::abs(right.expected);
    });
    const auto middle = large.begin() + (end - large.begin()) / 2;
    std::nth_element(large.begin(), middle, end, [](const Pair& left, const Pair& right) {
        return left.actual / left.expected < right.actual / right.expected;
    });
    return *middle;
}

/// Integers are rounded on both sides.
double allowedError(const Evidence& evidence, const Pair& pair, double factor) {
    const double rounding = evidence.isFloat ? 0 : 1;
    return std::abs(factor) * (evidence.slackAt(pair.expected) + rounding / 2) + 0.999 * rounding;
}

auto isScaledBy(const Evidence& evidence, double factor) {
    return [&evidence, factor](const Pair& pair) {
        return std::abs(pair.actual - factor * pair.expected) <= allowedError(evidence, pair, factor);
    };
}

/// The middle of the factors that suit all pairs which the estimate suits roughly.
double refinedFactor(const Evidence& evidence, Pairs pairs, double estimate, double uncertainty) {
    double low = estimate - uncertainty;
    double high = estimate + uncertainty;
    for (const Pair& pair : pairs) {
        const double ratio = pair.actual / pair.expected;
        const double reach = allowedError(evidence, pair, estimate) / std::abs(pair.expected);
        if (std::isfinite(ratio) && ratio - reach <= high && ratio + reach >= low) {
            low = std::max(low, ratio - reach);
            high = std::min(high, ratio + reach);
        }
    }
    return (low + high) / 2;
}

/// Among values of a like size a factor can mimic a difference, which then says it better.
bool isRatherAnOffset(const Evidence& evidence, Pairs pairs, std::size_t scaled) {
    const auto offset = proposeOffset(evidence, pairs);
    return offset && countOf(pairs, offset->holds) >= scaled;
}

}  // namespace

std::optional<Distortion> proposeScaled(const Evidence& evidence, Pairs pairs) {
    const auto telling = tellingPair(pairs);
    if (!telling) {
        return std::nullopt;
    }
    const double estimate = telling->actual / telling->expected;
    const double uncertainty =
        ((evidence.isFloat ? 0 : 1) + evidence.slackAt(telling->actual)) / std::abs(telling->expected);
    if (std::abs(estimate) <= 2 * uncertainty || std::abs(estimate - 1) <= 4 * uncertainty) {
        return std::nullopt;
    }
    const double refined = refinedFactor(evidence, pairs, estimate, uncertainty);
    const std::size_t count = countOf(pairs, isScaledBy(evidence, refined));
    if (2 * count < pairs.size()) {
        return std::nullopt;
    }
    const auto fitsAsWell = [&](double factor) {
        return std::abs(factor - estimate) <= uncertainty && countOf(pairs, isScaledBy(evidence, factor)) >= count;
    };
    const double plain = std::abs(estimate) >= 1 ? std::round(estimate) : 1 / std::round(1 / estimate);
    const bool isPlain = fitsAsWell(plain);
    const double factor = isPlain ? plain : withFewestDigits(refined, fitsAsWell);
    const bool isExact =
        countOf(pairs, [&](const Pair& pair) { return pair.actual == factor * pair.expected; }) >= count;
    if (!(isPlain && isExact) && isRatherAnOffset(evidence, pairs, count)) {
        return std::nullopt;
    }
    const std::string text = isPlain && std::abs(factor) < 1
                                 ? fmt::format("{:.4g} (1/{})", factor, numberText(std::round(1 / factor)))
                                 : numberText(factor);
    return Distortion{{.id = "scaled",
                       .summary = "scaled by " + text,
                       .message = fmt::format("each of these is the expected value times {}, to within rounding, as "
                                              "with a wrong or missing factor",
                                              text)},
                      isScaledBy(evidence, factor),
                      true};
}

}  // namespace clcheck::explain
