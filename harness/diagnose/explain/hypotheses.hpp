#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "diagnose/explain/evidence.hpp"

// Each function below has a file of its own. Readings, placements and distortions only propose: search.hpp tests them,
// alone and in pairs. Observations decide for themselves.

namespace clcheck::explain {

/// The output's bytes are values of another type.
struct Reading {
    Explanation claim;
    Scalar scalar = Scalar::Int;
};

std::vector<Reading> proposeOtherTypes(const Evidence& evidence);

/// Right values are in the wrong place.
struct Placement {
    static constexpr std::size_t unknown = SIZE_MAX;  ///< The hypothesis says nothing of this scalar.
    static constexpr std::size_t gap = SIZE_MAX - 1;  ///< No value lands here.

    std::vector<Explanation> claims;
    /// From a scalar of the output to the expected scalar that it holds. An index past the end is `unknown`.
    std::function<std::size_t(std::size_t)> sourceOf;
    const Array* source = nullptr;  ///< When the values are those expected of another output.
};

/// A Placement's `sourceOf` that moves whole cells.
std::function<std::size_t(std::size_t)> movingCells(const Evidence& evidence, auto sourceOfCell) {
    return [sourceOfCell, width = evidence.scalarsPerCell, cells = evidence.grid.cells()](std::size_t index) {
        const std::size_t cell = sourceOfCell(index / width);
        if (cell >= cells) {
            return cell == Placement::gap ? Placement::gap : Placement::unknown;
        }
        return cell * width + index % width;
    };
}

std::vector<Placement> proposeChannelsSwapped(const Evidence& evidence);
std::vector<Placement> proposeTransposed(const Evidence& evidence);
std::vector<Placement> proposeMirrored(const Evidence& evidence);
std::vector<Placement> proposeShifted(const Evidence& evidence);
std::vector<Placement> proposeRowPitch(const Evidence& evidence);
std::vector<Placement> proposeOtherOutput(const Evidence& evidence);

/// A value and what it should be. Integers also come exactly, since a double cannot hold every one.
struct Pair {
    double actual = 0;
    double expected = 0;
    std::uint64_t actualInteger = 0;
    std::uint64_t expectedInteger = 0;

    /// Actual less expected, exactly, in an output of this type.
    [[nodiscard]] long double difference(Scalar scalar) const {
        if (isFloating(scalar)) {
            return actual - expected;
        }
        const auto exactly = [](double value, std::uint64_t bits) {
            return value < 0 ? static_cast<long double>(static_cast<std::int64_t>(bits))
                             : static_cast<long double>(bits);
        };
        return exactly(actual, actualInteger) - exactly(expected, expectedInteger);
    }
};

using Pairs = std::span<const Pair>;

/// Values are in their place, and changed by a rule.
struct Distortion {
    Explanation claim;
    std::function<bool(const Pair&)> holds;
    /// Has a constant taken from the data. It must fit nearly all of it, and loses a tie.
    bool isFitted = false;
};

inline std::size_t countOf(Pairs pairs, const auto& holds) {
    return static_cast<std::size_t>(std::count_if(pairs.begin(), pairs.end(), holds));
}

/// These are given the pairs that differ.
std::optional<Distortion> proposeNegated(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeOtherSign(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeWrapped(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeWrappedNotSaturated(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeUnclamped(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeRounded(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeScaled(const Evidence& evidence, Pairs pairs);
std::optional<Distortion> proposeOffset(const Evidence& evidence, Pairs pairs);

/// Observations look at `evidence.open`, and remove from it what they explain.
std::optional<Explanation> observeNeverWritten(Evidence& evidence);
std::optional<Explanation> observeFloatNoise(Evidence& evidence);
std::optional<Explanation> observeNotFinite(Evidence& evidence);
std::optional<Explanation> observeConstant(Evidence& evidence);

using Sample = std::span<const std::size_t>;

}  // namespace clcheck::explain
