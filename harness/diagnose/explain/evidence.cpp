#include "diagnose/explain/evidence.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "diagnose/compare/limits.hpp"

namespace clcheck::explain {
namespace {

/// A fair sample of the elements whose mark is `mark`, of which there are about `count`.
std::vector<std::size_t> sampleMarked(const std::vector<std::uint8_t>& marks, std::uint8_t mark, std::size_t count) {
    std::mt19937_64 random(count);
    std::vector<std::size_t> sample;
    if (count > 8 * sampleSize && count > marks.size() / 64) {
        for (std::size_t tries = 0; sample.size() < sampleSize && tries < 256 * sampleSize; ++tries) {
            if (const std::size_t index = random() % marks.size(); marks[index] == mark) {
                sample.push_back(index);
            }
        }
        return sample;
    }
    const std::uint8_t* end = marks.data() + marks.size();
    std::size_t seen = 0;
    for (const std::uint8_t* at = marks.data();
         (at = static_cast<const std::uint8_t*>(std::memchr(at, mark, end - at))) != nullptr; ++at) {
        const std::size_t slot = random() % ++seen;
        if (sample.size() < sampleSize) {
            sample.push_back(at - marks.data());
            std::swap(sample[slot], sample.back());
        } else if (slot < sampleSize) {
            sample[slot] = at - marks.data();
        }
    }
    return sample;
}

Mismatches wrongScalarsOf(const Evidence& evidence) {
    const ElementType type = evidence.output.actual.type;
    const auto differs = [&](std::size_t index) { return evidence.actual.distanceTo(evidence.expected, index) > 0; };
    const auto isFar = [&](std::size_t index) {
        return differs(index) && !evidence.near(evidence.actual.number(index), evidence.expected.number(index));
    };
    Mismatches wrong(evidence.scalars);
    for (std::size_t element = 0; element < evidence.output.wrong.size(); ++element) {
        if (evidence.output.wrong[element] == 0) {
            continue;
        }
        const std::size_t first = element * type.storedLanes();
        const std::size_t before = wrong.size();
        for (std::size_t index = first; index < first + type.lanes && type.lanes > 1; ++index) {
            if (isFar(index)) {
                wrong.add(index);
            }
        }
        // `near` allows a little more than the comparison does.
        for (std::size_t index = first; wrong.size() == before; ++index) {
            if (index + 1 == first + type.lanes || differs(index)) {
                wrong.add(index);
            }
        }
    }
    return wrong;
}

/// Takes turns among the lanes, so that none is favoured.
std::size_t wrongLaneOf(const Evidence& evidence, std::size_t element, std::size_t turn) {
    const ElementType type = evidence.output.actual.type;
    while (!evidence.all.contains(element * type.storedLanes() + turn % type.lanes)) {
        ++turn;
    }
    return element * type.storedLanes() + turn % type.lanes;
}

void findExtremes(Evidence& evidence) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    static_cast<void>(evidence.allValues([&](std::size_t index) {
        const double value = evidence.expected.number(index);
        evidence.lowest = value < lowest ? index : evidence.lowest;
        evidence.highest = value > highest ? index : evidence.highest;
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
        return true;
    }));
}

Grid gridOfCells(const OutputComparison& output) {
    if (!output.holdsStructs) {
        return gridOf(output.actual);
    }
    const std::size_t structSize = output.actual.shape.back();
    return {{1, 1, output.actual.elementCount() / structSize}, structSize};
}

std::vector<Grid> layoutsOf(const Evidence& evidence) {
    if (evidence.grid.height() > 1) {
        return {evidence.grid};
    }
    // A flat image is often square, and with a wrong pitch its first row alone is in place.
    const std::size_t cells = evidence.grid.cells();
    const auto side = static_cast<std::size_t>(std::llround(std::sqrt(static_cast<double>(cells))));
    std::vector<Grid> layouts;
    for (const std::size_t width : {side * side == cells ? side : 0, evidence.firstCellIn(evidence.output.wrong),
                                    evidence.firstCellIn(evidence.output.unwritten)}) {
        const auto isKnown = [&](const Grid& layout) { return layout.width() == width; };
        if (width > 2 && width < cells && cells % width == 0 && std::none_of(layouts.begin(), layouts.end(), isKnown)) {
            layouts.push_back({{1, cells / width, width}, evidence.grid.channels});
        }
    }
    return layouts;
}

double typicalSizeOf(const Evidence& evidence) {
    std::vector<double> sizes;
    for (const auto* sample : {&evidence.wrong, &evidence.right}) {
        for (const std::size_t index : *sample) {
            if (const double size = std::abs(evidence.expected.number(index)); size > 0 && std::isfinite(size)) {
                sizes.push_back(size);
            }
        }
    }
    std::sort(sizes.begin(), sizes.end());
    return sizes.empty() ? 1 : sizes[sizes.size() / 2];
}

/// Where the tolerance is derived: the largest error that it has let pass, if most are of that order.
double usualNoiseOf(const Evidence& evidence) {
    std::vector<double> errors;
    for (std::size_t index = 0; index < evidence.output.allowed.size(); ++index) {
        const double error = evidence.actual.distanceTo(evidence.expected, index);
        if (error <= evidence.output.allowed[index]) {
            errors.push_back(error);
        }
    }
    if (errors.empty()) {
        return 0;
    }
    constexpr double tailOverMedian = 8;
    const auto middle = errors.begin() + std::ssize(errors) / 2;
    std::ranges::nth_element(errors, middle);
    return std::min(tailOverMedian * *middle, *std::ranges::max_element(errors));
}

}  // namespace

Evidence::Evidence(const OutputComparison& comparison, std::span<const OutputComparison> outputsOfRun,
                   const Array* initialContents)
    : output(comparison),
      siblings(outputsOfRun),
      initial(initialContents),
      actual(comparison.actual),
      expected(comparison.expected),
      scalar(comparison.actual.type.scalar),
      isFloat(isFloating(scalar)),
      grid(gridOfCells(comparison)),
      scalars(comparison.actual.bytes.size() / sizeOf(scalar)),
      scalarsPerCell(grid.channels * comparison.actual.type.storedLanes()) {
    const ElementType type = output.actual.type;
    open = all = wrongScalarsOf(*this);
    for (const std::size_t element : sampleMarked(output.wrong, 1, output.mismatches)) {
        wrong.push_back(wrongLaneOf(*this, element, wrong.size()));
    }
    for (const std::size_t element : sampleMarked(output.wrong, 0, output.wrong.size() - output.mismatches)) {
        if (output.rowLength == 0 || element % output.actual.shape.back() < output.rowLength) {
            right.push_back(element * type.storedLanes() + right.size() % type.lanes);
        }
    }
    if (!output.holdsStructs) {
        findExtremes(*this);
    }
    layouts = layoutsOf(*this);
    typicalSize = typicalSizeOf(*this);
    usualNoise = usualNoiseOf(*this);
    anchors = findAnchors(*this);
}

double Evidence::slackAt(double value) const {
    const Tolerance& limits = output.limits;
    const auto steps = static_cast<double>(limits.ulp.value_or(0));
    const double stated = std::max(limits.absolute.value_or(0), limits.relative.value_or(0) * std::abs(value));
    if (!isFloat) {
        return std::max(stated, steps);
    }
    return std::max({stated, usualNoise, (steps + 2) * 2 * unitRoundoff(scalar) * std::abs(value)});
}

bool Evidence::isUntouched(std::size_t index) const {
    const std::size_t size = output.holdsStructs ? scalarsPerCell : sizeOf(scalar);
    const std::size_t start = index * sizeOf(scalar);
    return isUnwritten(index) ||
           (initial != nullptr && std::memcmp(&initial->bytes[start], &output.actual.bytes[start], size) == 0);
}

std::vector<std::size_t> Evidence::openSample() const {
    std::vector<std::size_t> sample = wrong;
    std::erase_if(sample, [&](std::size_t index) { return !open.contains(index); });
    return sample;
}

std::size_t Evidence::dataCellsBefore(std::size_t cell) const {
    if (output.rowLength == 0 || (grid.channels > 1 && !output.holdsStructs)) {
        return cell;
    }
    const std::size_t pitch = *(output.actual.shape.end() - (output.holdsStructs ? 2 : 1));
    return cell / pitch * output.rowLength + std::min(cell % pitch, output.rowLength);
}

std::size_t Evidence::firstCellIn(const std::vector<std::uint8_t>& mask) const {
    const void* found = mask.empty() ? nullptr : std::memchr(mask.data(), 1, mask.size());
    return found == nullptr ? grid.cells() : (static_cast<const std::uint8_t*>(found) - mask.data()) / grid.channels;
}

}  // namespace clcheck::explain
