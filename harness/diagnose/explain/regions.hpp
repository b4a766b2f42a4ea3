#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "diagnose/explain/evidence.hpp"

namespace clcheck::explain {

/// A part of the output that mismatches keep to.
struct Region {
    Explanation claim;  ///< Without a message, one is made of the three texts below.
    std::size_t cells = 0;
    std::function<bool(std::size_t cell)> contains;
    std::string place;
    std::string ifUntouched;  ///< Advice for when the launches left those elements as they were.
    std::string otherwise;
};

/// Whether chance would hardly put so many mismatches into so few cells. `odds` is what counts as hardly: 1 in `odds`.
inline bool isConfinedBeyondChance(const Evidence& evidence, std::size_t mismatches, std::size_t cells, double odds) {
    const double part = static_cast<double>(cells) / static_cast<double>(evidence.grid.cells());
    return evidence.elementsBehind(mismatches) * -std::log(part) >= std::log(odds);
}

std::optional<Region> locateBorder(const Evidence& evidence, const Mismatches& mismatches);
std::optional<Region> locateTail(const Evidence& evidence, const Mismatches& mismatches);
std::optional<Region> locateFirstGroup(const Evidence& evidence, const Mismatches& mismatches);

/// The smallest region that holds all mismatches, or else those that `found` leaves open.
std::optional<Explanation> regionBeside(const std::vector<Explanation>& found, const Evidence& evidence);

}  // namespace clcheck::explain
