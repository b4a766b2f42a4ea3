#include <fmt/core.h>

#include "explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeScaled(const Evidence& evidence, Pairs pairs) {
    // The large values give the factor best, because rounding matters least in them.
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
    double factor = middle->actual / middle->expected;
    const double rounding = evidence.isFloat ? 0 : 1;
    const double uncertainty = (rounding + evidence.slackAt(middle->actual)) / std::abs(middle->expected);
    if (std::abs(factor) <= 2 * uncertainty || std::abs(factor - 1) <= 4 * uncertainty) {
        return std::nullopt;
    }
    const double plain = std::abs(factor) >= 1 ? std::round(factor) : 1 / std::round(1 / factor);
    factor = std::abs(factor - plain) <= uncertainty ? plain : factor;
    const bool isReciprocal = factor == plain && std::abs(factor) < 1;
    const std::string text =
        isReciprocal ? fmt::format("{:.4g} (1/{:g})", factor, 1 / factor) : fmt::format("{:.5g}", factor);
    const double drift = factor == plain ? 0 : uncertainty;
    return Distortion{
        {.id = "scaled",
         .summary = "scaled by " + text,
         .message = fmt::format("each value is the expected one times {}, as with a wrong or missing factor", text)},
        [=, &evidence](const Pair& pair) {
            const double error = std::abs(pair.actual - factor * pair.expected);
            return error <= std::abs(factor) * (evidence.slackAt(pair.expected) + rounding / 2) + 0.999 * rounding +
                                drift * std::abs(pair.expected);
        },
        true};
}

}  // namespace clcheck::explain
