#include "diagnose/causes/same_mistake.hpp"

#include <algorithm>

namespace clcheck {
namespace {

bool isWithinLines(const Location& one, const Location& other, unsigned lines) {
    return one.line != 0 && other.line != 0 && one.line <= other.line + lines && other.line <= one.line + lines &&
           one.file == other.file;
}

bool differsOnlyInPlace(const Origin& one, const Origin& other) {
    return one.isLike(other) && one.object == other.object;
}

bool hasSameOrigin(const Finding& one, const Finding& other) {
    const Location& place = one.origin->location;
    if (place.line == 0) {
        return differsOnlyInPlace(*one.origin, *other.origin);
    }
    if (place == other.origin->location && (one.kind == other.kind || differsOnlyInPlace(*one.origin, *other.origin))) {
        return true;
    }
    if (one.origin->gap && other.origin->gap && !one.origin->gap->overlaps(*other.origin->gap)) {
        return false;
    }
    // Lines that stand together and have one fault, such as those for three colour planes, were written in one go.
    return isWithinLines(place, other.origin->location, 1) && one.origin->isLike(*other.origin);
}

std::vector<std::string> explanationIdsOf(const Symptom& mismatch) {
    std::vector<std::string> ids;
    const auto output = std::ranges::find(mismatch.run.outputs, mismatch.finding.object, &OutputComparison::name);
    if (output != mismatch.run.outputs.end()) {
        std::ranges::transform(output->explanations, std::back_inserter(ids), &Explanation::id);
    }
    return ids;
}

bool isSameWithoutOrigin(const Symptom& one, const Symptom& other) {
    const Finding& first = one.finding;
    const Finding& second = other.finding;
    if (first.kind != second.kind || first.rule != second.rule) {
        return false;
    }
    switch (first.kind) {
        case Kind::Mismatch:
            return explanationIdsOf(one) == explanationIdsOf(other);
        case Kind::UnwrittenOutput:
            return first.count == second.count;
        case Kind::NonFinite:
            return isWithinLines(first.location, second.location, 0) && first.message == second.message;
        case Kind::BuildError:
            return first.message == second.message || isWithinLines(first.location, second.location, 0);
        default:
            if (isAboutHost(first.kind) || isAboutTypes(first)) {
                return first.location.line != 0 && first.location == second.location;
            }
            return isWithinLines(first.location, second.location, first.object == second.object ? 1 : 0);
    }
}

/// A program that puts a kernel's text together builds it from a new file each time.
bool isInAnotherBuild(const Symptom& one, const Symptom& other) {
    const auto& [first, second] = std::tie(one.finding.origin, other.finding.origin);
    const bool isAlike = first && second ? differsOnlyInPlace(*first, *second)
                                         : !first && !second && one.finding.object == other.finding.object;
    return !one.sharesRunWith(other) && one.run.caseName == other.run.caseName && one.place().line != 0 &&
           one.place().line == other.place().line && one.finding.kind == other.finding.kind &&
           one.finding.rule == other.finding.rule && isAlike;
}

}  // namespace

bool isSameMistake(const Symptom& one, const Symptom& other) {
    if (isInAnotherBuild(one, other)) {
        return true;
    }
    if (one.finding.origin && other.finding.origin) {
        return hasSameOrigin(one.finding, other.finding);
    }
    return !one.finding.origin && !other.finding.origin && isSameWithoutOrigin(one, other);
}

std::string mistakeInWords(std::span<const Symptom* const> roots) {
    const Finding& first = roots.front()->finding;
    std::vector<std::string> objects;
    for (const Symptom* root : roots) {
        if (const auto& origin = root->finding.origin; origin && first.origin && origin->isLike(*first.origin)) {
            objects.push_back(origin->object);
        }
    }
    return first.origin ? originInWords(*first.origin, objects) : first.message;
}

}  // namespace clcheck
