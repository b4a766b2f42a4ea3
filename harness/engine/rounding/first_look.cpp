#include "engine/rounding/first_look.hpp"

#include <cmath>

#include "core/data/array_values.hpp"
#include "diagnose/compare/limits.hpp"
#include "engine/rounding/input_traits.hpp"

namespace clcheck {

bool mayBeRounding(const OutputComparison& output, const Recording& recording) {
    const ArrayValues actual(output.actual);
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
    for (std::size_t element = 0; element < output.wrong.size(); ++element) {
        double error = 0;
        for (unsigned lane = 0; lane < type.lanes && output.wrong[element] != 0; ++lane) {
            error = std::max(error, actual.distanceTo(expected, element * type.storedLanes() + lane));
        }
        smallErrors += error > 0 && error <= small ? 1 : 0;
        hasGrossError = hasGrossError || error > std::max({largest / 8, largestInput / 8, cancelled});
    }
    return !hasGrossError || 20 * smallErrors >= output.mismatches;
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
