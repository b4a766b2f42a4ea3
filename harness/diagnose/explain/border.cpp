#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/support/text.hpp"
#include "diagnose/explain/regions.hpp"

namespace clcheck::explain {
namespace {

/// Top, bottom, left and right.
using Sides = std::array<std::size_t, 4>;

Sides distancesToSides(const Grid& layout, std::size_t width, std::size_t cell) {
    const auto [slice, row, column] = layout.pointOf(cell);
    const bool hasRows = layout.height() > 1;
    return {hasRows ? row : SIZE_MAX, hasRows ? layout.height() - 1 - row : SIZE_MAX, column, width - 1 - column};
}

bool isWithin(const Sides& place, const Sides& thickness) {
    return !std::equal(place.begin(), place.end(), thickness.begin(), std::greater_equal<>());
}

/// How thick each side must be to cover the mismatches that are near one. One in a corner counts for a side only if no
/// other covers it.
Sides thicknessesFor(const Mismatches& mismatches, const auto& placeOf, std::size_t thickest) {
    Sides thickness{};
    for (const bool cornersToo : {false, true}) {
        mismatches.forEach([&](std::size_t index) {
            const Sides place = placeOf(index);
            const auto sidesNear = std::ranges::count_if(place, [&](auto distance) { return distance < thickest; });
            if (!isWithin(place, thickness) && (sidesNear == 1 || (cornersToo && sidesNear > 1))) {
                const auto side = std::ranges::min_element(place) - place.begin();
                thickness[side] = place[side] + 1;
            }
        });
    }
    return thickness;
}

std::string describeSides(const Sides& thickness, bool hasRows) {
    const std::array<const char*, 4> names{"top", "bottom", hasRows ? "left" : "start", hasRows ? "right" : "end"};
    std::string text;
    for (std::size_t side = 0; side < names.size(); ++side) {
        const char* unit = side < 2 ? "row" : (hasRows ? "column" : "element");
        if (thickness[side] > 0) {
            text +=
                fmt::format("{}{} at the {}", text.empty() ? "" : ", ", counted(thickness[side], unit), names[side]);
        }
    }
    return text;
}

std::optional<Region> borderOf(const Evidence& evidence, const Mismatches& mismatches, const Grid& layout) {
    const bool hasRows = layout.height() > 1;
    const bool isPadded =
        evidence.output.rowLength != 0 && layout.channels == 1 && layout.extent == evidence.grid.extent;
    const std::size_t width = isPadded ? evidence.output.rowLength : layout.width();
    const std::size_t thickest =
        std::clamp<std::size_t>((hasRows ? std::min(width, layout.height()) : width) / 4, 1, 32);
    const auto placeOf = [&](std::size_t index) {
        return distancesToSides(layout, width, index / evidence.scalarsPerCell);
    };
    std::size_t strays = 0;
    std::size_t deepest = 0;
    std::size_t outermost = 0;
    const bool hasFewStrays = mismatches.allOf([&](std::size_t index) {
        const std::size_t depth = std::ranges::min(placeOf(index));
        deepest = depth < thickest ? std::max(deepest, depth) : deepest;
        outermost += depth == 0 ? 1 : 0;
        return depth < thickest || ++strays <= mismatches.size() / 50;
    });
    const std::size_t near = mismatches.size() - strays;
    const bool reachesEdge = 3 * (deepest + 1) * outermost >= near;
    if (!hasFewStrays || !reachesEdge || width < 3 || layout.height() == 2) {
        return std::nullopt;
    }
    const Sides thickness = thicknessesFor(mismatches, placeOf, deepest + 1);
    const bool isOneEnd = !hasRows && (thickness[2] == 0 || thickness[3] == 0);
    const std::size_t inner = (width - thickness[2] - thickness[3]) * (layout.height() - thickness[0] - thickness[1]);
    const std::size_t cells = (width * layout.height() - inner) * layout.depth();
    // There are many ways to choose four thicknesses.
    if (isOneEnd || !isConfinedBeyondChance(evidence, near, cells, hasRows ? 1e5 : 1e3)) {
        return std::nullopt;
    }
    const bool isOneRow = strays == 0 && (thickness == Sides{1, 0, 0, 0} || thickness == Sides{0, 1, 0, 0});
    return Region{
        .claim = {.id = "border",
                  .summary =
                      isOneRow ? (thickness[0] == 1 ? "first row only" : "last row only") : "confined to the border",
                  .possibleCauses = {Kind::OutOfBounds, Kind::UnwrittenOutput, Kind::Uninitialized}},
        .cells = cells,
        .contains = [=](std::size_t cell) { return isWithin(distancesToSides(layout, width, cell), thickness); },
        .place = describeSides(thickness, hasRows),
        .ifUntouched = "so look at the launch size and the guard",
        .otherwise = "look at how the edge, and neighbours beyond it, are handled"};
}

}  // namespace

std::optional<Region> locateBorder(const Evidence& evidence, const Mismatches& mismatches) {
    std::optional<Region> region = borderOf(evidence, mismatches, evidence.grid);
    const bool mayBeSquare = evidence.grid.height() == 1 && !evidence.layouts.empty() &&
                             evidence.layouts.front().width() == evidence.layouts.front().height();
    // One end of a flat buffer is no reason to think of it as an image.
    if (!region && mayBeSquare && !locateTail(evidence, mismatches) && !locateFirstGroup(evidence, mismatches)) {
        region = borderOf(evidence, mismatches, evidence.layouts.front());
        if (region) {
            region->place += fmt::format(", if the buffer is taken as rows of {}", evidence.layouts.front().width());
        }
    }
    return region;
}

}  // namespace clcheck::explain
