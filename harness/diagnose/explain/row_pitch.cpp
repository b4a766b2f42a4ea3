#include <fmt/core.h>

#include <set>

#include "core/support/text.hpp"
#include "diagnose/explain/hypotheses.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck::explain {
namespace {

Explanation pitchClaim(const Evidence& evidence, std::size_t pitch, std::size_t width, std::string_view verb) {
    const std::size_t larger = std::max(pitch, width);
    const std::size_t smaller = std::min(pitch, width);
    const std::string amount =
        larger % smaller == 0 ? fmt::format("{} times", larger / smaller) : cellsText(evidence, larger - smaller);
    const std::size_t cellSize = evidence.output.actual.type.size() * evidence.grid.channels;
    return {.id = "row-pitch",
            .summary = fmt::format("row pitch {} too {}", amount, pitch > width ? "large" : "small"),
            .message =
                fmt::format("rows were {} {} apart instead of {}{}", verb, cellsText(evidence, pitch), grouped(width),
                            pitch == width * cellSize ? ", as when a step in bytes is used to count elements" : ""),
            .possibleCauses = {Kind::OutOfBounds, Kind::UnwrittenOutput, Kind::Race}};
}

std::set<std::size_t> pitchesToTry(const Evidence& evidence, const Grid& layout) {
    const std::size_t width = layout.width();
    std::set<std::size_t> pitches{width - 1, width + 1, layout.height(), evidence.output.rowLength};
    for (const std::size_t factor : {2, 3, 4, 8, 16}) {
        pitches.insert({width * factor, width % factor == 0 ? width / factor : 0});
    }
    for (const std::size_t alignment : {4, 16, 32, 64}) {
        pitches.insert((width + alignment - 1) / alignment * alignment);
    }
    for (const Anchor& anchor : evidence.anchors) {
        for (const auto& [straight, pitched] :
             {std::pair(anchor.actual, anchor.expected), {anchor.expected, anchor.actual}}) {
            const std::size_t row = straight / width;
            const std::size_t column = straight % width;
            if (row > 0 && pitched > column && (pitched - column) % row == 0) {
                pitches.insert((pitched - column) / row);
            }
        }
    }
    std::erase_if(pitches, [&](std::size_t pitch) { return pitch < 2 || pitch == width || pitch >= layout.cells(); });
    return pitches;
}

}  // namespace

std::vector<Placement> proposeRowPitch(const Evidence& evidence) {
    std::vector<Placement> placements;
    for (const Grid& layout : evidence.layouts) {
        const std::size_t width = layout.width();
        const std::size_t lastRow = layout.cells() / width - 1;
        for (const std::size_t pitch : pitchesToTry(evidence, layout)) {
            placements.push_back(
                {{pitchClaim(evidence, pitch, width, "written")}, movingCells(evidence, [=](std::size_t cell) {
                     const std::size_t row = std::min(cell / pitch, lastRow);
                     const std::size_t column = cell - row * pitch;
                     return column < width ? row * width + column : Placement::gap;
                 })});
            placements.push_back(
                {{pitchClaim(evidence, pitch, width, "read")},
                 movingCells(evidence, [=](std::size_t cell) { return cell / width * pitch + cell % width; })});
        }
    }
    return placements;
}

}  // namespace clcheck::explain
