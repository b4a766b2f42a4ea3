#include <fmt/core.h>

#include <array>

#include "explain/hypotheses.hpp"
#include "support/text.hpp"

namespace clcheck::explain {
namespace {

/// Top, bottom, left and right.
using Sides = std::array<std::size_t, 4>;

Sides distancesToSides(const Grid& layout, std::size_t width, std::size_t cell) {
    const auto [slice, row, column] = layout.pointOf(cell);
    const bool hasRows = layout.height() > 1;
    return {hasRows ? row : SIZE_MAX, hasRows ? layout.height() - 1 - row : SIZE_MAX, column, width - 1 - column};
}

/// How thick each side must be to cover the places. One in a corner counts for a side only if no other covers it.
Sides thicknessesFor(const std::vector<Sides>& places, std::size_t thickest) {
    Sides thickness{};
    for (const bool cornersToo : {false, true}) {
        for (const Sides& place : places) {
            const auto sidesNear =
                std::count_if(place.begin(), place.end(), [&](auto distance) { return distance < thickest; });
            const bool isCovered = !std::equal(place.begin(), place.end(), thickness.begin(), std::greater_equal<>());
            if (!isCovered && (cornersToo || sidesNear == 1)) {
                const auto side = std::min_element(place.begin(), place.end()) - place.begin();
                thickness[side] = place[side] + 1;
            }
        }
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

std::optional<Region> borderOf(const Evidence& evidence, Sample sample, const Grid& layout) {
    const bool hasRows = layout.height() > 1;
    const bool isPadded =
        evidence.output.rowLength != 0 && layout.channels == 1 && layout.extent == evidence.grid.extent;
    const std::size_t width = isPadded ? evidence.output.rowLength : layout.width();
    const std::size_t thickest =
        std::clamp<std::size_t>((hasRows ? std::min(width, layout.height()) : width) / 4, 1, 32);
    std::vector<Sides> places;
    std::size_t deepest = 0;
    std::size_t outermost = 0;
    for (const std::size_t index : sample) {
        const Sides place = distancesToSides(layout, width, index / evidence.scalarsPerCell);
        if (const std::size_t depth = *std::min_element(place.begin(), place.end()); depth < thickest) {
            places.push_back(place);
            deepest = std::max(deepest, depth);
            outermost += depth == 0 ? 1 : 0;
        }
    }
    const Sides thickness = thicknessesFor(places, deepest + 1);
    const bool isOneEnd = !hasRows && (thickness[2] == 0 || thickness[3] == 0);
    const bool reachesEdge = 3 * (deepest + 1) * outermost >= places.size();
    if (!reachesEdge || places.size() < sample.size() - sample.size() / 50 || isOneEnd || width < 3 ||
        layout.height() == 2) {
        return std::nullopt;
    }
    const std::size_t inner = (width - thickness[2] - thickness[3]) * (layout.height() - thickness[0] - thickness[1]);
    const std::size_t cells = (width * layout.height() - inner) * layout.depth();
    // There are many ways to choose four thicknesses.
    if (!isConfinedBeyondChance(evidence, places.size(), cells, hasRows ? 1e5 : 1e3)) {
        return std::nullopt;
    }
    return Region{
        {.id = "border",
         .summary = "confined to the border",
         .message = fmt::format("the mismatches keep to {}; look at how neighbours beyond the edge are handled",
                                describeSides(thickness, hasRows)),
         .share = evidence.shareOf(places.size()),
         .possibleCauses = {Kind::OutOfBounds, Kind::UnwrittenOutput, Kind::Uninitialized}},
        cells};
}

}  // namespace

std::optional<Region> locateBorder(const Evidence& evidence, Sample sample) {
    std::optional<Region> region = borderOf(evidence, sample, evidence.grid);
    const bool mayBeSquare = evidence.grid.height() == 1 && !evidence.layouts.empty() &&
                             evidence.layouts.front().width() == evidence.layouts.front().height();
    // One end of a flat buffer is no reason to think of it as an image.
    if (!region && mayBeSquare && !locateTail(evidence, sample) && !locateFirstGroup(evidence, sample)) {
        return borderOf(evidence, sample, evidence.layouts.front());
    }
    return region;
}

}  // namespace clcheck::explain
