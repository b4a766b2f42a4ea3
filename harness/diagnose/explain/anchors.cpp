#include <algorithm>

#include "diagnose/explain/evidence.hpp"

namespace clcheck::explain {
namespace {

constexpr std::size_t runLength = 6;

bool runBelongsAt(const Evidence& evidence, std::size_t actualCell, std::size_t expectedCell) {
    for (std::size_t step = 0; step < runLength; ++step) {
        if (!evidence.near(evidence.expected.number((expectedCell + step) * evidence.scalarsPerCell),
                           evidence.actual.number((actualCell + step) * evidence.scalarsPerCell))) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::vector<Anchor> findAnchors(const Evidence& evidence) {
    constexpr std::size_t mostTries = 3;
    if (evidence.grid.cells() <= runLength) {
        return {};
    }
    const std::size_t lastStart = evidence.grid.cells() - runLength;
    const std::size_t reach =
        evidence.grid.height() > 1 ? std::min<std::size_t>(64 * evidence.grid.width(), 1 << 18) : 1 << 16;
    std::vector<std::size_t> written;
    std::copy_if(evidence.wrong.begin(), evidence.wrong.end(), std::back_inserter(written),
                 [&](std::size_t index) { return !evidence.isUnwritten(index); });
    // Any place shows a shift. A wrong pitch carries values further with each row, so it shows near the start.
    if (written.size() > 2 * mostTries) {
        std::partial_sort(written.begin() + mostTries, written.begin() + 2 * mostTries, written.end());
        written.resize(2 * mostTries);
    }
    std::vector<Anchor> anchors;
    for (const std::size_t index : written) {
        const std::size_t cell = std::min(index / evidence.scalarsPerCell, lastStart);
        for (std::size_t distance = 1; distance <= std::min(reach, lastStart); ++distance) {
            const bool before = distance <= cell && runBelongsAt(evidence, cell, cell - distance);
            if (before || (cell + distance <= lastStart && runBelongsAt(evidence, cell, cell + distance))) {
                anchors.push_back({cell, before ? cell - distance : cell + distance});
                break;
            }
        }
    }
    return anchors;
}

}  // namespace clcheck::explain
