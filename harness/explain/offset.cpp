#include <fmt/core.h>

#include "explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeOffset(const Evidence& evidence, Pairs pairs) {
    std::vector<double> differences;
    for (const Pair& pair : pairs) {
        if (std::isfinite(pair.expected)) {
            differences.push_back(pair.actual - pair.expected);
        }
    }
    if (differences.empty()) {
        return std::nullopt;
    }
    const auto middle = differences.begin() + std::ssize(differences) / 2;
    std::nth_element(differences.begin(), middle, differences.end());
    const double offset = *middle;
    if (std::abs(offset) <= 8 * evidence.slackAt(evidence.typicalSize)) {
        return std::nullopt;
    }
    return Distortion{{.id = "offset",
                       .summary = fmt::format("offset by {:+.5g}", offset),
                       .message = fmt::format("each value is the expected one {} {:.5g}", offset > 0 ? "plus" : "minus",
                                              std::abs(offset)),
                       .possibleCauses = {Kind::Uninitialized}},
                      [offset, &evidence](const Pair& pair) {
                          return std::abs(pair.actual - offset - pair.expected) <=
                                 evidence.slackAt(std::abs(pair.expected) + std::abs(offset));
                      },
                      true};
}

}  // namespace clcheck::explain
