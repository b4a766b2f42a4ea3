#include "engine/proof/overlap.hpp"

#include <numeric>
#include <span>

namespace clcheck::proof {
namespace {

struct Level {
    Summand own;
    Interval reach;  ///< Of this and all lighter summands, as is `divisor`.
    Wide divisor = 1;
};

/// From the heaviest summand down. With strides that nest, as those of rows and columns do, each has few values to try.
bool searchFrom(std::span<const Level> levels, const Interval& wanted, std::int64_t& stepsLeft) {
    if (levels.empty()) {
        return wanted.contains(0);
    }
    const Level& level = levels.front();
    const Interval target = wanted.sharedWith(level.reach);
    if (ceilDivide(target.low, level.divisor) > floorDivide(target.high, level.divisor)) {
        return false;
    }
    const Interval share = target - (levels.size() == 1 ? Interval{} : levels[1].reach);
    const Wide factor = level.own.factor;
    const Interval values =
        level.own.range.sharedWith({ceilDivide(share.low, factor), floorDivide(share.high, factor)});
    for (Wide value = values.low; value <= values.high; ++value) {
        if (--stepsLeft < 0 ||
            searchFrom(levels.subspan(1), target - Interval{value * factor, value * factor}, stepsLeft)) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool mayReach(const Summands& summands, Interval target, std::int64_t& stepsLeft) {
    boost::container::small_vector<Level, 12> levels;
    for (const Summand& summand : summands) {
        if (summand.range.isEmpty()) {
            return false;
        }
        const Summand own{magnitudeOf(summand.factor), summand.range.times(summand.factor < 0 ? -1 : 1)};
        const auto place =
            std::ranges::find_if(levels, [&](const Level& level) { return level.own.factor <= own.factor; });
        if (own.factor == 0 || own.range.isPoint()) {
            target = target - own.range.times(own.factor);
        } else if (place != levels.end() && place->own.factor == own.factor) {
            place->own.range = place->own.range + own.range;
        } else {
            levels.insert(place, {own});
        }
    }
    Interval reach;
    std::int64_t divisor = 0;
    for (std::size_t index = levels.size(); index-- > 0;) {
        Level& level = levels[index];
        level.reach = reach = reach + level.own.range.times(level.own.factor);
        level.divisor = divisor = std::gcd(divisor, static_cast<std::int64_t>(level.own.factor));
    }
    return --stepsLeft < 0 || searchFrom({levels.data(), levels.size()}, target, stepsLeft);
}

}  // namespace clcheck::proof
