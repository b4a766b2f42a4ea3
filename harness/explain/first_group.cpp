#include <fmt/core.h>

#include "explain/hypotheses.hpp"
#include "support/text.hpp"

namespace clcheck::explain {
namespace {

/// A block in the corner where the output starts. A flat one has one row.
struct Corner {
    std::size_t rows = 0;
    std::size_t columns = 0;

    [[nodiscard]] std::size_t cells() const { return rows * columns; }
    [[nodiscard]] std::string text() const {
        return rows == 1 ? counted(columns, "element")
                         : fmt::format("{} of {}", counted(rows, "row"), counted(columns, "element"));
    }
};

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
    const auto marked = static_cast<double>(std::count(mask.begin(), mask.end(), 1));
    const double density = marked / static_cast<double>((grid.cells() - corner.cells()) * grid.channels);
    const bool isBeyondChance = std::pow(1 - std::min(density, 1.0), static_cast<double>(corner.cells())) < 1e-4;
    return density >= 0.8 && isBeyondChance ? std::optional(corner) : std::nullopt;
}

Corner cornerAround(const Evidence& evidence, Sample sample) {
    Corner block;
    Corner flat{1, 0};
    for (const std::size_t index : sample) {
        const std::size_t cell = index / evidence.scalarsPerCell;
        block = {std::max(block.rows, cell / evidence.grid.width() + 1),
                 std::max(block.columns, cell % evidence.grid.width() + 1)};
        flat.columns = std::max(flat.columns, cell + 1);
    }
    return block.cells() < flat.cells() ? block : flat;
}

}  // namespace

std::optional<Region> locateFirstGroup(const Evidence& evidence, Sample sample) {
    Explanation claim{.id = "first-group",
                      .share = evidence.shareOf(sample.size()),
                      .possibleCauses = {Kind::Race, Kind::UnwrittenOutput, Kind::Uninitialized, Kind::OutOfBounds}};
    const auto right = unmarkedCorner(evidence, evidence.output.wrong);
    const auto good = right ? right : unmarkedCorner(evidence, evidence.output.unwritten);
    if (good && sample.size() == evidence.wrong.size()) {
        const char* state = right ? "right" : "written";
        claim.summary = fmt::format("only the first group is {}", state);
        claim.message = fmt::format(
            "only the first {} are {}, as when a local id stands for a global one, or one "
            "work-group was launched",
            good->text(), state);
        return Region{claim, evidence.grid.cells() - good->cells()};
    }
    const Corner bad = cornerAround(evidence, sample);
    const bool isDense = 2 * evidence.elementsBehind(sample.size()) > static_cast<double>(bad.cells());
    const bool isSide =
        evidence.grid.height() > 1 && (bad.rows == evidence.grid.height() || bad.cells() == evidence.grid.width());
    if (2 * bad.cells() > evidence.grid.cells() || !isDense || isSide ||
        !isConfinedBeyondChance(evidence, sample.size(), bad.cells(), sample.size() < bad.cells() ? 1e4 : 50)) {
        return std::nullopt;
    }
    claim.summary = bad.cells() < 4 ? "only the start is wrong" : "only the first group is wrong";
    claim.message =
        fmt::format("the mismatches keep to the first {}, which have nothing before them to build on", bad.text());
    return Region{claim, bad.cells()};
}

}  // namespace clcheck::explain
