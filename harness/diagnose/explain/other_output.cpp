#include <fmt/core.h>

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {
namespace {

bool holdsOurValues(const Evidence& evidence, const OutputComparison& other) {
    const ArrayValues theirs(other.actual);
    return evidence.all.allOf(
        [&](std::size_t index) { return evidence.near(theirs.number(index), evidence.expected.number(index)); });
}

}  // namespace

std::vector<Placement> proposeOtherOutput(const Evidence& evidence) {
    const Array& mine = evidence.output.expected;
    std::vector<Placement> placements;
    for (const OutputComparison& other : evidence.siblings) {
        const Array& theirs = other.expected;
        if (&other == &evidence.output || theirs.type != mine.type || theirs.bytes.size() != mine.bytes.size()) {
            continue;
        }
        const Explanation claim{.id = "other-output",
                                .summary = fmt::format("the values of `{}`", other.name),
                                .message = fmt::format("it holds the values that are expected of `{}`", other.name)};
        placements.push_back({{claim}, [](std::size_t index) { return index; }, &theirs});
        if (holdsOurValues(evidence, other)) {
            placements.back().claims.front().summary = fmt::format("swapped with `{}`", other.name);
        }
        // Transposing an image also exchanges its gradients along x and y.
        for (Placement& transposed : proposeTransposed(evidence)) {
            transposed.claims.push_back(claim);
            transposed.source = &theirs;
            placements.push_back(std::move(transposed));
        }
    }
    return placements;
}

}  // namespace clcheck::explain
