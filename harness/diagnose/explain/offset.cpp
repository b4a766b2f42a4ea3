#include <fmt/core.h>

#include "diagnose/explain/hypotheses.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeOffset(const Evidence& evidence, Pairs pairs) {
    std::vector<long double> differences;
    for (const Pair& pair : pairs) {
        if (std::isfinite(pair.expected)) {
            differences.push_back(pair.difference(evidence.scalar));
        }
    }
    if (differences.empty()) {
        return std::nullopt;
    }
    const auto middle = differences.begin() + std::ssize(differences) / 2;
    std::nth_element(differences.begin(), middle, differences.end());
    long double offset = *middle;
    if (std::abs(offset) <= 8 * evidence.slackAt(evidence.typicalSize)) {
        return std::nullopt;
    }
    const auto isOffsetBy = [&evidence](long double amount) {
        return [amount, &evidence](const Pair& pair) {
            return std::abs(pair.difference(evidence.scalar) - amount) <=
                   evidence.slackAt(std::abs(pair.expected) + std::abs(static_cast<double>(amount)));
        };
    };
    const std::size_t count = countOf(pairs, isOffsetBy(offset));
    if (2 * count < pairs.size()) {
        return std::nullopt;
    }
    if (evidence.isFloat) {
        offset = withFewestDigits(static_cast<double>(offset),
                                  [&](double rounded) { return countOf(pairs, isOffsetBy(rounded)) >= count; });
    }
    const std::string size = numberText(std::abs(offset));
    return Distortion{
        {.id = "offset",
         .summary = fmt::format("offset by {}{}", offset > 0 ? '+' : '-', size),
         .message = fmt::format("each of these is the expected value {} {}", offset > 0 ? "plus" : "minus", size),
         .possibleCauses = {Kind::Uninitialized}},
        isOffsetBy(offset),
        true};
}

}  // namespace clcheck::explain
