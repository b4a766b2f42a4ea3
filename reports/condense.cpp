#include "reports/condense.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/data/array_values.hpp"
#include "core/support/cache.hpp"
#include "diagnose/compare/limits.hpp"
#include "reports/patches.hpp"

namespace clcheck {
namespace {

std::string digestOf(const Array& array) {
    const std::string_view bytes(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
    if (array.type.lanes != 3) {
        return contentHash(bytes);
    }
    // Devices may write anything to a 3-vector's fourth lane.
    std::string withoutPadding(bytes);
    const std::size_t laneSize = sizeOf(array.type.scalar);
    for (std::size_t at = 3 * laneSize; at < bytes.size(); at += array.type.size()) {
        std::memset(&withoutPadding[at], 0, laneSize);
    }
    return contentHash(withoutPadding);
}

bool isWronglyWritten(const OutputComparison& output, std::size_t element) {
    return output.wrong[element] != 0 && (output.unwritten.empty() || output.unwritten[element] == 0);
}

/// For the other lanes of a vector that is wrong in one.
bool isTolerated(double error, std::size_t index, const OutputComparison& output) {
    if (!output.allowed.empty()) {
        return error <= output.allowed[index];
    }
    const Tolerance& limits = output.limits;
    const double expected = ArrayValues(output.expected).number(index);
    const double step = stepAt(expected, output.expected.type.scalar);
    return error <= std::max({allowedError(expected, limits), static_cast<double>(limits.ulp.value_or(0)) * step});
}

/// The sizes of the wrong values' errors, and the landmarks.
void measureErrors(const OutputComparison& output, OutputExcerpt& excerpt) {
    constexpr int lowestExponent = -1023;
    constexpr int highestExponent = 1023;
    constexpr int fractionBits = 52;
    const ArrayValues actual(output.actual);
    const ArrayValues expected(output.expected);
    const ElementType type = output.actual.type;
    std::vector<std::uint64_t> bins(highestExponent - lowestExponent + 1);
    double worst = -1;
    for (std::size_t element = 0; element < output.wrong.size(); ++element) {
        for (unsigned lane = 0; lane < type.lanes && output.wrong[element] != 0; ++lane) {
            const std::size_t index = element * type.storedLanes() + lane;
            const double error = actual.distanceTo(expected, index);
            const bool counts = error > 0 && isWronglyWritten(output, element);
            if (counts && std::isinf(error)) {
                ++excerpt.nonFiniteErrors;
            } else if (counts && (type.lanes == 1 || !isTolerated(error, index, output))) {
                ++bins[std::bit_cast<std::uint64_t>(error) >> fractionBits];
            }
            if (error > worst) {
                worst = error;
                excerpt.landmarks.resize(2, element);
                excerpt.landmarks.back() = element;
            }
        }
    }
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        if (bins[bin] > 0) {
            excerpt.errors.push_back({static_cast<int>(bin) + lowestExponent, bins[bin]});
        }
    }
}

OutputExcerpt excerptOf(const OutputComparison& output, OutputDetail detail) {
    OutputExcerpt excerpt;
    excerpt.grid = gridOf(output.actual);
    excerpt.hasExpected = !output.expected.bytes.empty() && output.expected.bytes.size() == output.actual.bytes.size();
    excerpt.unwritten = output.unwritten.size() - std::count(output.unwritten.begin(), output.unwritten.end(), 0);
    excerpt.wronglyWritten = countWronglyWritten(output);
    if (output.actual.bytes.empty()) {
        return excerpt;
    }
    excerpt.digest = digestOf(output.actual);
    if (detail == OutputDetail::Pictures) {
        if (excerpt.hasExpected) {
            measureErrors(output, excerpt);
        }
        excerpt.patches = cutPatches(output, excerpt);
    }
    return excerpt;
}

}  // namespace

std::uint64_t countWronglyWritten(const OutputComparison& output) {
    if (output.excerpt) {
        return output.excerpt->wronglyWritten.value_or(output.mismatches);
    }
    std::uint64_t count = output.mismatches;
    for (std::size_t element = 0; element < std::min(output.wrong.size(), output.unwritten.size()); ++element) {
        count -= output.wrong[element] != 0 && output.unwritten[element] != 0 ? 1 : 0;
    }
    return count;
}

OutputComparison condensed(const OutputComparison& output, OutputDetail detail) {
    return {.name = output.name,
            .actual = {.type = output.actual.type, .shape = output.actual.shape},
            .mismatches = output.mismatches,
            .tolerance = output.tolerance,
            .limits = output.limits,
            .explanations = output.explanations,
            .excerpt = output.excerpt ? *output.excerpt : excerptOf(output, detail),
            .toleranceReason = output.toleranceReason,
            .hasUnheldValues = output.hasUnheldValues};
}

void condenseOutputs(RunResult& run, OutputDetail detail) {
    for (OutputComparison& output : run.outputs) {
        if (!output.excerpt) {
            output = condensed(output, detail);
        }
    }
}

}  // namespace clcheck
