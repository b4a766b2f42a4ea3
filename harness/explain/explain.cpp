#include "explain/explain.hpp"

#include "explain/hypotheses.hpp"
#include "explain/search.hpp"

namespace clcheck::explain {
namespace {

/// The smallest region that holds the sample; several when they are the same cells under different names.
std::vector<Explanation> tightestRegions(const Evidence& evidence, Sample sample) {
    std::vector<Explanation> tightest;
    std::size_t fewestCells = SIZE_MAX;
    for (const auto locate : {locateFirstGroup, locateTail, locateBorder}) {
        const std::optional<Region> region = sample.empty() ? std::nullopt : locate(evidence, sample);
        if (region && region->cells < fewestCells) {
            fewestCells = region->cells;
            tightest.clear();
        }
        if (region && region->cells == fewestCells) {
            tightest.push_back(region->claim);
        }
    }
    return tightest;
}

std::vector<Explanation> regionsBeside(const std::vector<Explanation>& found, const Evidence& evidence) {
    // These spare the first row or spoil an edge by themselves.
    const auto shapesRegion = [](const Explanation& other) { return other.id == "row-pitch" || other.id == "shifted"; };
    if (std::any_of(found.begin(), found.end(), shapesRegion)) {
        return {};
    }
    const std::vector<Explanation> regions = tightestRegions(evidence, evidence.wrong);
    // One fault may keep to a region while another is everywhere.
    return regions.empty() && !found.empty() ? tightestRegions(evidence, evidence.open) : regions;
}

bool holdsOneValue(const Evidence& evidence) {
    constexpr std::size_t fewestToTell = 8;
    const auto isLikeFirst = [&](std::size_t index) {
        return evidence.actual.bits(index) == evidence.actual.bits(evidence.open.front());
    };
    const bool isAllOfIt = evidence.output.mismatches > evidence.output.wrong.size() / 2;
    return isAllOfIt && evidence.open.size() >= fewestToTell &&
           std::all_of(evidence.open.begin(), evidence.open.end(), isLikeFirst);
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
    const std::vector<Explanation> regions = regionsBeside(found, evidence);
    found.insert(found.end(), regions.begin(), regions.end());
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

void explainOutputs(std::vector<OutputComparison>& outputs) {
    for (OutputComparison& output : outputs) {
        if (output.mismatches > 0 && !output.wrong.empty()) {
            output.explanations = explain::explanationsOf(explain::Evidence(output, outputs));
        }
    }
}

}  // namespace clcheck
