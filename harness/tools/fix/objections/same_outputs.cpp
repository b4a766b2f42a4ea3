#include "tools/fix/objections/same_outputs.hpp"

#include <algorithm>
#include <cmath>

#include "core/data/array_values.hpp"
#include "reports/patches.hpp"

namespace clcheck::fix {
namespace {

/// Half the digits of the largest value: rounding hardly reaches them, and another formula does.
bool areClose(const std::string& first, const std::string& second, ElementType type) {
    const ArrayValues one(first.data(), type.scalar);
    const ArrayValues other(second.data(), type.scalar);
    double largest = 0;
    double distance = 0;
    for (std::size_t index = 0; index < std::min(first.size(), second.size()) / sizeOf(type.scalar); ++index) {
        if (index % type.storedLanes() < type.lanes) {
            largest = std::isfinite(one.number(index)) ? std::max(largest, std::abs(one.number(index))) : largest;
            distance = std::max(distance, one.distanceTo(other, index));
        }
    }
    const int halfOfBits = type.scalar == Scalar::Half ? 5 : (type.scalar == Scalar::Float ? 12 : 26);
    return distance <= (isFloating(type.scalar) ? std::ldexp(largest, -halfOfBits) : 0);
}

}  // namespace

bool haveSameValues(const OutputComparison& first, const OutputComparison& second) {
    const ElementType type = first.actual.type;
    if (!first.excerpt || !second.excerpt || type.name() != second.actual.type.name()) {
        return false;
    }
    if (first.excerpt->digest == second.excerpt->digest) {
        return true;
    }
    constexpr GridPoint fullDetail{1, 1, 1};
    const std::size_t cellSize = type.size() * first.excerpt->grid.channels;
    bool hasCompared = false;
    for (const auto& mine : first.excerpt->patches) {
        for (const auto& theirs : second.excerpt->patches) {
            if (mine.step != fullDetail || theirs.step != fullDetail || mine.origin != theirs.origin ||
                mine.size != theirs.size) {
                continue;
            }
            if (!areClose(actualBytesOf(mine, cellSize), actualBytesOf(theirs, cellSize), type)) {
                return false;
            }
            hasCompared = true;
        }
    }
    return hasCompared && isFloating(type.scalar);
}

}  // namespace clcheck::fix
