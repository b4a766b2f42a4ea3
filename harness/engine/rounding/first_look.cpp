#include "engine/rounding/first_look.hpp"

#include <cmath>

#include "core/data/array_values.hpp"
#include "diagnose/compare/limits.hpp"
#include "engine/rounding/input_traits.hpp"

namespace clcheck {
namespace {

/// Calls `visit` with the largest error among the lanes of each wrong element.
void forEachError(const OutputComparison& output, const auto& visit) {
    const ArrayValues actual(output.actual);
    const ArrayValues expected(output.expected);
    const ElementType type = output.actual.type;
    for (std::size_t element = 0; element < output.wrong.size(); ++element) {
        if (output.wrong[element] != 0) {
            double error = 0;
            for (unsigned lane = 0; lane < type.lanes; ++lane) {
                error = std::max(error, actual.distanceTo(expected, element * type.storedLanes() + lane));
            }
            visit(error);
        }
    }
}

}  // namespace

bool mayBeRounding(const OutputComparison& output, const Recording& recording) {
    const ArrayValues expected(output.expected);
    const ElementType type = output.actual.type;
    double largest = 0;
    for (std::size_t index = 0; index < output.wrong.size() * type.storedLanes(); ++index) {
        largest = std::isfinite(expected.number(index)) ? std::max(largest, std::abs(expected.number(index))) : largest;
    }
    // The inputs, or their products, may have cancelled in every element.
    const double largestInput = largestInputOf(recording);
    const double input = std::max(1.0, largestInput);
    const double cancelled = unitRoundoff(type.scalar) * static_cast<double>(mostScalarsOf(recording)) * input * input;
    const double small = 4 * std::sqrt(unitRoundoff(type.scalar)) * largest;
    std::uint64_t smallErrors = 0;
    bool hasGrossError = false;
    forEachError(output, [&](double error) {
        smallErrors += error > 0 && error <= small ? 1 : 0;
        hasGrossError = hasGrossError || error > std::max({largest / 8, largestInput / 8, cancelled});
    });
    return !hasGrossError || 20 * smallErrors >= output.mismatches;
}

bool isRoundingWithin(const OutputComparison& output, double limit) {
    const Scalar type = output.actual.type.scalar;
    const double limitInDouble = type == Scalar::Double ? 0 : limit * unitRoundoff(Scalar::Double) / unitRoundoff(type);
    if (output.allowed.empty() || output.hasUnheldValues || output.errorInDouble > limitInDouble) {
        return false;
    }
    double largest = 0;
    forEachError(output, [&](double error) { largest = std::max(largest, error); });
    return output.mismatches > 0 && largest <= limit;
}

bool mayHideTerm(const OutputComparison& output, const Recording& recording) {
    const ElementType type = output.actual.type;
    const bool isHalf = type.scalar == Scalar::Half;
    const std::size_t scalars = output.actual.bytes.size() / sizeOf(type.scalar);
    // Among many floats, some would show a missing term.
    if (type.scalar == Scalar::Double ||
        static_cast<double>(mostScalarsOf(recording)) < longSum * static_cast<double>(isHalf ? 1 : scalars)) {
        return false;
    }
    const ArrayValues actual(output.actual);
    const ArrayValues expected(output.expected);
    const double usualSteps = isHalf ? 1 : 4;
    std::size_t unequal = 0;
    for (std::size_t index = 0; index < scalars; ++index) {
        const double error = index % type.storedLanes() < type.lanes ? actual.distanceTo(expected, index) : 0;
        if (error > 0 && error > usualSteps * stepAt(expected.number(index), type.scalar)) {
            return true;
        }
        unequal += error > 0 ? 1 : 0;
    }
    // Two results that were computed in float are mostly the same half.
    return isHalf && 4 * unequal > scalars;
}

}  // namespace clcheck
