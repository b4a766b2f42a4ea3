#pragma once

#include <span>
#include <vector>

#include "core/data/array_values.hpp"
#include "core/data/grid.hpp"
#include "core/results/output_comparison.hpp"
#include "diagnose/explain/mismatches.hpp"

namespace clcheck::explain {

/// Hypotheses compete on this many mismatches at most. Only the winners are then compared with the whole output.
inline constexpr std::size_t sampleSize = 4096;

/// A run of values that is at `actual` in the output and belongs at `expected`. Both count cells.
struct Anchor {
    std::size_t actual = 0;
    std::size_t expected = 0;
};

/// A mismatching output, as the hypotheses see it. Indices count scalars unless they say otherwise.
struct Evidence {
    Evidence(const OutputComparison& comparison, std::span<const OutputComparison> outputsOfRun,
             const Array* initialContents);

    const OutputComparison& output;
    std::span<const OutputComparison> siblings;
    const Array* initial;  ///< What the buffer held before the launches, if it was initialised.
    ArrayValues actual;
    ArrayValues expected;
    Scalar scalar;
    bool isFloat;
    Grid grid;
    std::size_t scalars;
    std::size_t scalarsPerCell;

    Mismatches all;
    Mismatches open;                 ///< Those that nothing explains yet.
    std::vector<std::size_t> wrong;  ///< One scalar of each sampled mismatch, in random order.
    std::vector<std::size_t> right;  ///< The same of elements that match.
    std::vector<Grid> layouts;       ///< The grid if it has rows; else guesses at the rows of a flat buffer.
    std::vector<Anchor> anchors;
    double typicalSize = 1;
    double usualNoise = 0;   ///< The error of right elements, where the tolerance is derived.
    std::size_t lowest = 0;  ///< Where the expected values have their extremes.
    std::size_t highest = 0;

    /// The error that the comparison allows around a value, and a little for a hypothesis's own rounding.
    [[nodiscard]] double slackAt(double value) const;
    [[nodiscard]] bool near(double value, double target) const {
        return value == target || (std::abs(value - target) <= slackAt(target) && std::isfinite(target));
    }
    [[nodiscard]] bool isUnwritten(std::size_t index) const {
        return !output.unwritten.empty() && output.unwritten[index / output.actual.type.storedLanes()] != 0;
    }
    /// Whether the launches left it as it was, as far as that is known.
    [[nodiscard]] bool isUntouched(std::size_t index) const;
    /// Whether `holds` is true of the index of every scalar that is no padding.
    [[nodiscard]] bool allValues(const auto& holds) const {
        const ElementType type = output.actual.type;
        const std::size_t elements = scalars / type.storedLanes();
        const std::size_t pitch = output.rowLength == 0 ? elements : output.actual.shape.back();
        const std::size_t length = output.rowLength == 0 ? elements : output.rowLength;
        for (std::size_t row = 0; row < elements; row += pitch) {
            for (std::size_t element = row; element < row + length; ++element) {
                for (unsigned lane = 0; lane < type.lanes; ++lane) {
                    if (!holds(element * type.storedLanes() + lane)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }
    /// Those of `wrong` that are still open.
    [[nodiscard]] std::vector<std::size_t> openSample() const;
    [[nodiscard]] double shareOf(std::size_t mismatches) const {
        return static_cast<double>(mismatches) / static_cast<double>(all.size());
    }
    /// About how many elements these many wrong scalars lie in.
    [[nodiscard]] double elementsBehind(std::size_t mismatches) const {
        return shareOf(mismatches) * static_cast<double>(output.mismatches);
    }
    /// How many of the cells before this one are no padding.
    [[nodiscard]] std::size_t dataCellsBefore(std::size_t cell) const;
    /// The first cell that the mask marks, or the number of cells.
    [[nodiscard]] std::size_t firstCellIn(const std::vector<std::uint8_t>& mask) const;
};

/// Finds where a few runs of wrong values belong. Shifts and pitches of any size follow from them.
std::vector<Anchor> findAnchors(const Evidence& evidence);

}  // namespace clcheck::explain
