#include "diagnose/causes/same_mistake.hpp"

#include <algorithm>

#include "core/support/listing.hpp"

namespace clcheck {
namespace {

Wording wordingOf(const Note& origin) {
    return splitAtName(origin.message);
}

bool isWithinLines(const Location& one, const Location& other, unsigned lines) {
    return one.line != 0 && other.line != 0 && one.line <= other.line + lines && other.line <= one.line + lines &&
           one.file == other.file;
}

bool hasSameOrigin(const Finding& one, const Finding& other) {
    const Location& place = one.origin->location;
    if (place.line == 0) {
        return one.origin->message == other.origin->message;
    }
    if (place == other.origin->location && (one.kind == other.kind || one.origin->message == other.origin->message)) {
        return true;
    }
    // Lines that stand together and have one fault, such as those for three colour planes, were written in one go.
    return isWithinLines(place, other.origin->location, 1) &&
           wordingOf(*one.origin).stem == wordingOf(*other.origin).stem;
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
    const auto wordsOf = [](const Finding& finding) {
        return finding.origin ? finding.origin->message : finding.object;
    };
    return !one.sharesRunWith(other) && one.run.caseName == other.run.caseName && one.place().line != 0 &&
           one.place().line == other.place().line && one.finding.kind == other.finding.kind &&
           one.finding.rule == other.finding.rule && wordsOf(one.finding) == wordsOf(other.finding);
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
    constexpr std::size_t mostNames = 6;
    const Finding& first = roots.front()->finding;
    if (!first.origin || wordingOf(*first.origin).name.empty()) {
        return first.origin ? first.origin->message : first.message;
    }
    const std::string_view stem = wordingOf(*first.origin).stem;
    std::vector<std::string> names;
    for (const Symptom* root : roots) {
        const auto& origin = root->finding.origin;
        if (const Wording wording = origin ? wordingOf(*origin) : Wording{}; wording.stem == stem) {
            names.push_back("`" + std::string(wording.name) + "`");
        }
    }
    return std::string(stem) + listInWords(names, mostNames);
}

}  // namespace clcheck
