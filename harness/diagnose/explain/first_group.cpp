#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "diagnose/explain/regions.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck::explain {
namespace {

/// A block in the corner where the output starts. A flat one has one row.
struct Corner {
    std::size_t rows = 0;
    std::size_t columns = 0;

    [[nodiscard]] std::size_t cells() const { return rows * columns; }
    [[nodiscard]] bool contains(std::size_t cell, std::size_t width) const {
        return rows == 1 ? cell < columns : cell / width < rows && cell % width < columns;
    }
    [[nodiscard]] std::size_t dataCells(const Evidence& evidence) const {
        return rows * evidence.dataCellsBefore(columns);
    }
    [[nodiscard]] std::string text(const Evidence& evidence) const {
        return (rows == 1 ? "" : counted(rows, "row") + " of ") +
               cellsText(evidence, evidence.dataCellsBefore(columns));
    }
};

/// Of the elements outside a corner that the mask leaves unmarked.
double shareMarked(const Evidence& evidence, const std::vector<std::uint8_t>& mask, Corner corner) {
    const std::size_t cells = evidence.dataCellsBefore(evidence.grid.cells()) - corner.dataCells(evidence);
    return static_cast<double>(std::count(mask.begin(), mask.end(), 1)) /
           static_cast<double>(cells * (evidence.output.holdsStructs ? 1 : evidence.grid.channels));
}

/// The corner that the mask leaves unmarked, if it marks most of the rest.
std::optional<Corner> unmarkedCorner(const Evidence& evidence, const std::vector<std::uint8_t>& mask) {
    const Grid& grid = evidence.grid;
    Corner corner{1, evidence.firstCellIn(mask)};
    const auto isRowUnmarked = [&](std::size_t row) {
        const auto start = mask.begin() + static_cast<std::ptrdiff_t>(row * grid.width() * grid.channels);
        return std::none_of(start, start + static_cast<std::ptrdiff_t>(corner.columns * grid.channels),
                            std::identity());
    };
    while (corner.columns > 0 && corner.columns < grid.width() && corner.rows < grid.height() &&
           isRowUnmarked(corner.rows)) {
        ++corner.rows;
    }
    // A whole side is a border, and a single row is what a wrong pitch leaves.
    const bool isSide = grid.height() > 1 && (corner.rows == grid.height() || corner.columns / grid.width() == 1);
    if (corner.cells() < 4 || 2 * corner.cells() > grid.cells() || isSide) {
        return std::nullopt;
    }
    const double density = shareMarked(evidence, mask, corner);
    const bool isBeyondChance = std::pow(1 - std::min(density, 1.0), static_cast<double>(corner.cells())) < 1e-4;
    return density >= 0.8 && isBeyondChance ? std::optional(corner) : std::nullopt;
}

Corner cornerAround(const Evidence& evidence, const Mismatches& mismatches) {
    Corner block;
    Corner flat{1, 0};
    mismatches.forEach([&](std::size_t index) {
        const std::size_t cell = index / evidence.scalarsPerCell;
        block = {std::max(block.rows, cell / evidence.grid.width() + 1),
                 std::max(block.columns, cell % evidence.grid.width() + 1)};
        flat.columns = std::max(flat.columns, cell + 1);
    });
    return block.cells() < flat.cells() ? block : flat;
}

Explanation firstGroupClaim(std::string summary, std::string message = {}) {
    return {.id = "first-group",
            .summary = std::move(summary),
            .message = std::move(message),
            .possibleCauses = {Kind::Race, Kind::UnwrittenOutput, Kind::Uninitialized, Kind::OutOfBounds}};
}

/// All but a corner that is right, or else written.
std::optional<Region> pastGoodCorner(const Evidence& evidence) {
    const auto right = unmarkedCorner(evidence, evidence.output.wrong);
    const auto good = right ? right : unmarkedCorner(evidence, evidence.output.unwritten);
    if (!good) {
        return std::nullopt;
    }
    const char* state = right ? "right" : "written";
    const double rest = shareMarked(evidence, right ? evidence.output.wrong : evidence.output.unwritten, *good);
    // Among few possible values some are right by chance.
    const bool isOnly = rest >= 0.98;
    const bool isRestUntouched = !right || evidence.all.allOf([&](auto index) { return evidence.isUntouched(index); });
    return Region{
        .claim = firstGroupClaim(
            fmt::format("{} the first group is {}", isOnly ? "only" : "little but", state),
            fmt::format("the first {} are {}, and {} of the rest are not, as when {}", good->text(evidence), state,
                        percentText(rest),
                        isRestUntouched ? "a local id stands for a global one, or one work-group was launched"
                                        : "a local id stands for a global one, or groups do not build on each other")),
        .cells = evidence.grid.cells() - good->cells(),
        .contains = [corner = *good, width = evidence.grid.width()](auto cell) {
            return !corner.contains(cell, width);
        }};
}

}  // namespace

std::optional<Region> locateFirstGroup(const Evidence& evidence, const Mismatches& mismatches) {
    if (auto rest = mismatches.size() == evidence.all.size() ? pastGoodCorner(evidence) : std::nullopt) {
        return rest;
    }
    const Corner bad = cornerAround(evidence, mismatches);
    const double elements = evidence.elementsBehind(mismatches.size());
    const auto cells = static_cast<double>(bad.cells());
    const bool isSide =
        evidence.grid.height() > 1 && (bad.rows == evidence.grid.height() || bad.cells() == evidence.grid.width());
    if (2 * bad.cells() > evidence.grid.cells() || 2 * elements <= cells || isSide ||
        !isConfinedBeyondChance(evidence, mismatches.size(), bad.cells(), elements + 0.5 < cells ? 1e4 : 50)) {
        return std::nullopt;
    }
    return Region{
        .claim = firstGroupClaim(bad.cells() < 4 ? "only the start is wrong" : "only the first group is wrong"),
        .cells = bad.cells(),
        .contains = [bad, width = evidence.grid.width()](std::size_t cell) { return bad.contains(cell, width); },
        .place = "the first " + bad.text(evidence),
        .ifUntouched = "so look at the launch's offset and the guard",
        .otherwise = "look at what the kernel does where nothing comes before"};
}

}  // namespace clcheck::explain
