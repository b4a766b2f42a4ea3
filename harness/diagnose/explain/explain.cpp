#include "diagnose/explain/explain.hpp"

#include "diagnose/explain/hypotheses.hpp"
#include "diagnose/explain/regions.hpp"
#include "diagnose/explain/search.hpp"

namespace clcheck::explain {
namespace {

bool holdsOneValue(const Evidence& evidence) {
    constexpr std::size_t fewestToTell = 8;
    const bool isAllOfIt = evidence.output.mismatches > evidence.output.wrong.size() / 2;
    if (!isAllOfIt || evidence.open.size() < fewestToTell) {
        return false;
    }
    const std::uint64_t first = evidence.actual.bits(evidence.open.first());
    return evidence.open.allOf([&](std::size_t index) { return evidence.actual.bits(index) == first; });
}

std::vector<Explanation> explanationsOf(Evidence evidence) {
    std::vector<Explanation> found;
    const auto add = [&](std::optional<Explanation> explanation) {
        if (explanation) {
            found.push_back(std::move(*explanation));
        }
    };
    if (!evidence.output.holdsStructs) {
        add(observeFloatNoise(evidence));
        if (!holdsOneValue(evidence)) {
            const std::vector<Explanation> tested = searchHypotheses(evidence);
            found.insert(found.end(), tested.begin(), tested.end());
        }
    }
    add(regionBeside(found, evidence));
    add(observeNeverWritten(evidence));
    if (!evidence.output.holdsStructs) {
        add(observeNotFinite(evidence));
        add(observeConstant(evidence));
        add(observeFloatNoise(evidence));
    }
    return found;
}

}  // namespace
}  // namespace clcheck::explain

namespace clcheck {

void explainOutputs(std::vector<OutputComparison>& outputs, const std::map<std::string, const Array*>& initial) {
    for (OutputComparison& output : outputs) {
        if (output.mismatches > 0 && !output.wrong.empty()) {
            const Array* before = initial.contains(output.name) ? initial.at(output.name) : nullptr;
            output.explanations = explain::explanationsOf(explain::Evidence(output, outputs, before));
        }
    }
}

}  // namespace clcheck
