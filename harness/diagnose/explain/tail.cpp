#include <fmt/core.h>

#include "diagnose/explain/regions.hpp"
#include "diagnose/explain/wording.hpp"

namespace clcheck::explain {

std::optional<Region> locateTail(const Evidence& evidence, const Mismatches& mismatches) {
    const std::size_t start = mismatches.first() / evidence.scalarsPerCell;
    const std::size_t cells = evidence.dataCellsBefore(evidence.grid.cells()) - evidence.dataCellsBefore(start);
    const bool isDense = 2 * evidence.elementsBehind(mismatches.size()) > static_cast<double>(cells);
    if (cells > evidence.dataCellsBefore(start) || !isDense ||
        !isConfinedBeyondChance(evidence, mismatches.size(), cells, 50)) {
        return std::nullopt;
    }
    std::vector<std::size_t> shapeOfCells = evidence.output.actual.shape;
    shapeOfCells.resize(shapeOfCells.size() - (evidence.grid.channels > 1 ? 1 : 0));
    return Region{
        .claim = {.id = "tail",
                  .summary = "only the tail",
                  .possibleCauses = {Kind::UnwrittenOutput, Kind::OutOfBounds, Kind::Uninitialized,
                                     Kind::BarrierDivergence}},
        .cells = cells,
        .contains = [start](std::size_t cell) { return cell >= start; },
        .place = fmt::format("the last {}, from {} on", cellsText(evidence, cells), subscriptsOf(start, shapeOfCells)),
        .ifUntouched = "as when a launch or a loop stops at a multiple of the group or vector size",
        .otherwise = "look at what the kernel does differently for them"};
}

}  // namespace clcheck::explain
