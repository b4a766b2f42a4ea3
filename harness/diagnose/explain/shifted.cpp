#include <fmt/core.h>

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {
namespace {

std::string coordinateLess(char axis, std::int64_t amount) {
    return amount == 0 ? std::string(1, axis) : fmt::format("{} {} {}", axis, amount > 0 ? '-' : '+', std::abs(amount));
}

Placement shiftBy(const Evidence& evidence, std::int64_t cells) {
    Explanation claim{.id = "shifted", .possibleCauses = {Kind::OutOfBounds, Kind::Race}};
    if (evidence.grid.height() > 1) {
        const auto width = static_cast<std::int64_t>(evidence.grid.width());
        const std::int64_t down = std::llround(static_cast<double>(cells) / static_cast<double>(width));
        const std::int64_t across = cells - down * width;
        claim.summary = fmt::format("shifted by ({}, {})", across, down);
        claim.message = fmt::format("the element at (x, y) holds the value that belongs at ({}, {})",
                                    coordinateLess('x', across), coordinateLess('y', down));
    } else {
        claim.summary = fmt::format("shifted by {}", cells);
        claim.message = fmt::format("element i holds the value that belongs at {}", coordinateLess('i', cells));
    }
    return {{claim}, movingCells(evidence, [cells](std::size_t cell) {
                const std::int64_t source = static_cast<std::int64_t>(cell) - cells;
                return source < 0 ? Placement::unknown : static_cast<std::size_t>(source);
            })};
}

}  // namespace

std::vector<Placement> proposeShifted(const Evidence& evidence) {
    // Anchors need equal values, so small shifts are tried in any case: they may come with a second fault.
    constexpr std::int64_t reach = 3;
    const std::int64_t rowReach = evidence.grid.height() > 1 ? reach : 0;
    const auto width = static_cast<std::int64_t>(evidence.grid.width());
    std::vector<std::int64_t> shifts;
    const auto add = [&](std::int64_t cells) {
        const bool leavesEnough = 2 * static_cast<std::size_t>(std::abs(cells)) <= evidence.grid.cells();
        if (cells != 0 && leavesEnough && std::find(shifts.begin(), shifts.end(), cells) == shifts.end()) {
            shifts.push_back(cells);
        }
    };
    for (std::int64_t distance = 1; distance <= 2 * reach; ++distance) {
        for (std::int64_t down = -std::min(rowReach, distance); down <= std::min(rowReach, distance); ++down) {
            add(down * width + (distance - std::abs(down)));
            add(down * width - (distance - std::abs(down)));
        }
    }
    for (const Anchor& anchor : evidence.anchors) {
        add(static_cast<std::int64_t>(anchor.actual) - static_cast<std::int64_t>(anchor.expected));
    }
    std::vector<Placement> placements;
    placements.reserve(shifts.size());
    for (const std::int64_t cells : shifts) {
        placements.push_back(shiftBy(evidence, cells));
    }
    return placements;
}

}  // namespace clcheck::explain
