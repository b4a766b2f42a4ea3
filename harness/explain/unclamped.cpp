#include <fmt/core.h>

#include "explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeUnclamped(const Evidence& evidence, Pairs pairs) {
    constexpr std::size_t rightOnesToLookAt = 64;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    const auto include = [&](double value) {
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    };
    for (const Pair& pair : pairs) {
        include(pair.expected);
    }
    for (std::size_t sample = 0; sample < std::min(evidence.right.size(), rightOnesToLookAt); ++sample) {
        include(evidence.expected.number(evidence.right[sample]));
    }
    const auto holds = [=](const Pair& pair) {
        return (pair.expected == highest && pair.actual > highest) || (pair.expected == lowest && pair.actual < lowest);
    };
    // Being the extreme by accident is common; being it many times over is a clamp.
    const std::size_t count = countOf(pairs, holds);
    if (lowest == highest || count < 4 || 10 * count < 7 * pairs.size()) {
        return std::nullopt;
    }
    return Distortion{
        {.id = "unclamped",
         .summary = "not clamped",
         .message = fmt::format("the expected values keep within {:g} to {:g}, and the output goes on past "
                                "that where they stop",
                                lowest, highest),
         .possibleCauses = {Kind::Suspicious, Kind::Signedness}},
        holds};
}

}  // namespace clcheck::explain
