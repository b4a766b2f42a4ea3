#include <fmt/core.h>

#include "explain/hypotheses.hpp"
#include "support/text.hpp"

namespace clcheck::explain {

std::optional<Region> locateTail(const Evidence& evidence, Sample sample) {
    const bool isAll = sample.size() == evidence.wrong.size();
    const std::size_t start = isAll ? evidence.firstCellIn(evidence.output.wrong)
                                    : *std::min_element(sample.begin(), sample.end()) / evidence.scalarsPerCell;
    const std::size_t cells = evidence.grid.cells() - start;
    const bool isDense = 2 * evidence.elementsBehind(sample.size()) > static_cast<double>(cells);
    if (cells > start || !isDense || !isConfinedBeyondChance(evidence, sample.size(), cells, 50)) {
        return std::nullopt;
    }
    return Region{
        {.id = "tail",
         .summary = "only the tail",
         .message = fmt::format("the mismatches keep to the last {}, from {} on, as when a launch or a loop "
                                "stops at a multiple of the group or vector size",
                                counted(cells, "element"),
                                subscriptsOf(start * evidence.grid.channels, evidence.output.actual.shape)),
         .share = evidence.shareOf(sample.size()),
         .possibleCauses = {Kind::UnwrittenOutput, Kind::OutOfBounds, Kind::Uninitialized, Kind::BarrierDivergence}},
        cells};
}

}  // namespace clcheck::explain
