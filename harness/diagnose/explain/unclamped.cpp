#include <fmt/core.h>

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeUnclamped(const Evidence& evidence, Pairs pairs) {
    const double lowest = evidence.expected.number(evidence.lowest);
    const double highest = evidence.expected.number(evidence.highest);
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
         .message = fmt::format("the expected values keep within {} to {}, and the output goes on past "
                                "that where they stop",
                                evidence.expected.text(evidence.lowest), evidence.expected.text(evidence.highest)),
         .possibleCauses = {Kind::Suspicious, Kind::Signedness}},
        holds};
}

}  // namespace clcheck::explain
