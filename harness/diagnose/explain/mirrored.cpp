#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::vector<Placement> proposeMirrored(const Evidence& evidence) {
    const auto mirror = [&](const char* summary, const char* message, auto sourceOfCell) {
        return Placement{{{.id = "mirrored", .summary = summary, .message = message}},
                         movingCells(evidence, sourceOfCell)};
    };
    const Grid grid = evidence.grid;
    std::vector<Placement> placements{mirror("in reverse order",
                                             "the first element holds the last one's value, and so on",
                                             [=](std::size_t cell) { return grid.cells() - 1 - cell; })};
    if (grid.height() > 1) {
        placements.push_back(mirror("mirrored left to right", "each row is in reverse order", [=](std::size_t cell) {
            const auto [slice, row, column] = grid.pointOf(cell);
            return grid.cellAt({slice, row, grid.width() - 1 - column});
        }));
        placements.push_back(mirror("upside down", "the rows are in reverse order", [=](std::size_t cell) {
            const auto [slice, row, column] = grid.pointOf(cell);
            return grid.cellAt({slice, grid.height() - 1 - row, column});
        }));
    }
    return placements;
}

}  // namespace clcheck::explain
