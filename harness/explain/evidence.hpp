#pragma once

#include <span>
#include <vector>

#include "model/array_values.hpp"
#include "model/grid.hpp"
#include "model/output_comparison.hpp"

namespace clcheck::explain {

/// Hypotheses are tested on this many mismatches at most, so that their cost does not grow with the output.
inline constexpr std::size_t sampleSize = 4096;

/// A run of values that is at `actual` in the output and belongs at `expected`. Both count cells.
struct Anchor {
    std::size_t actual = 0;
    std::size_t expected = 0;
};

/// A mismatching output, as the hypotheses see it. Indices count scalars unless they say otherwise.
struct Evidence {
    Evidence(const OutputComparison& comparison, std::span<const OutputComparison> outputsOfRun);

    const OutputComparison& output;
    std::span<const OutputComparison> siblings;
    ArrayValues actual;
    ArrayValues expected;
    Scalar scalar;
    bool isFloat;
    Grid grid;
    std::size_t scalars;
    std::size_t scalarsPerCell;

    std::vector<std::size_t> wrong;  ///< One scalar of each sampled mismatch, in random order.
    std::vector<std::size_t> right;  ///< The same of elements that match.
    std::vector<std::size_t> open;   ///< Those of `wrong` that nothing explains yet.
    std::vector<Grid> layouts;       ///< The grid if it has rows; else guesses at the rows of a flat buffer.
    std::vector<Anchor> anchors;
    double typicalSize = 1;

    /// The error that the comparison allows around a value, and a little for a hypothesis's own rounding.
    [[nodiscard]] double slackAt(double value) const;
    [[nodiscard]] bool near(double value, double target) const {
        return value == target || (std::abs(value - target) <= slackAt(target) && std::isfinite(target));
    }
    [[nodiscard]] bool isUnwritten(std::size_t index) const {
        return !output.unwritten.empty() && output.unwritten[index / output.actual.type.storedLanes()] != 0;
    }
    [[nodiscard]] double shareOf(std::size_t samples) const {
        return static_cast<double>(samples) / static_cast<double>(wrong.size());
    }
    /// About how many elements these many samples stand for.
    [[nodiscard]] double elementsBehind(std::size_t samples) const {
        return shareOf(samples) * static_cast<double>(output.mismatches);
    }
    /// The first cell that the mask marks, or the number of cells.
    [[nodiscard]] std::size_t firstCellIn(const std::vector<std::uint8_t>& mask) const;
};

/// Finds where a few runs of wrong values belong. Shifts and pitches of any size follow from them.
std::vector<Anchor> findAnchors(const Evidence& evidence);

}  // namespace clcheck::explain
