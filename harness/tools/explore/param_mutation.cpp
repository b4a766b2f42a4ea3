#include "tools/explore/param_mutation.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "tools/explore/constraints.hpp"

namespace clcheck {
namespace {

std::int64_t someValueOf(const SearchSpace& space, const SearchedParam& searched, const Overrides& input, Dice& dice) {
    const LegalValues& legal = searched.param.legal;
    const auto below = [&](std::size_t limit) { return static_cast<std::int64_t>(dice.below(limit)); };
    const auto nudge = [&](std::int64_t value) {
        return std::clamp<std::int64_t>(value, -(1LL << 62), 1LL << 62) + (below(3) - 1) * legal.multipleOf;
    };
    if (searched.isGroupSize || !legal.choices.empty() || legal.powerOfTwo) {
        return dice.below(searched.values.size() + 1) == 0 ? searched.param.value : dice.among(searched.values);
    }
    switch (dice.below(6)) {
        case 0:
            return dice.among(searched.values);
        case 1:
            return nudge(searched.valueIn(input));
        case 2:
            return nudge(dice.among(space.params()).valueIn(input));
        case 3:
            return nudge((1 + below(8)) << below(8));
        case 4:
            if (legal.low) {
                const std::uint64_t span =
                    static_cast<std::uint64_t>(*legal.high) - static_cast<std::uint64_t>(*legal.low);
                return static_cast<std::int64_t>(static_cast<std::uint64_t>(*legal.low) + scaledTo(dice.bits(), span));
            }
            [[fallthrough]];
        default:
            return 1 + below(std::size_t{8} << below(8));
    }
}

}  // namespace

Overrides withParamNear(const SearchSpace& space, const Overrides& input, const SearchedParam& searched,
                        std::int64_t value) {
    const auto legal = nearestLegalValue(searched.param, value);
    return !legal ? input : withConstraintsMet(space, withParam(input, searched, *legal), [&](const std::string& name) {
        return name != searched.param.name;
    });
}

Overrides withOtherParams(const SearchSpace& space, Overrides input, Dice& dice) {
    const SearchedParam& chosen = dice.among(space.params());
    const bool changesSeveral = dice.oneIn(2);
    for (const SearchedParam& searched : space.params()) {
        if (&searched == &chosen || (changesSeveral && dice.oneIn(2))) {
            if (const auto value = nearestLegalValue(searched.param, someValueOf(space, searched, input, dice))) {
                input = withParam(std::move(input), searched, *value);
            }
        }
    }
    input.local = space.given().local;
    const bool keepsChosen = dice.oneIn(2);
    return withConstraintsMet(space, std::move(input),
                              [&](const std::string& name) { return (name == chosen.param.name) != keepsChosen; });
}

Overrides withSmallOddSizes(const SearchSpace& space, Dice& dice) {
    // Each has whole vectors or tiles of the usual sizes, and a rest.
    std::vector<std::int64_t> odd{17, 19, 21, 23, 27, 33, 35, 37, 43};
    Overrides input = space.start();
    for (const SearchedParam& searched : space.params()) {
        if (!searched.isSize) {
            continue;
        }
        const auto first = odd.begin() + static_cast<std::ptrdiff_t>(dice.below(odd.size()));
        std::vector<std::int64_t> wanted{*first, 32, 64, 128, 256, searched.param.legal.low.value_or(512)};
        odd.erase(first, first + (odd.size() > 1 ? 1 : 0));
        for (const std::int64_t value : wanted) {
            Overrides changed = withParamNear(space, input, searched, value);
            if (searched.valueIn(changed) != searched.param.value && space.instantiate(changed)) {
                input = std::move(changed);
                break;
            }
        }
    }
    return input;
}

Overrides withRandomGroup(const SearchSpace& space, Overrides input, Dice& dice) {
    // Every GPU of the last decade allows this many.
    std::size_t room = 256;
    input.local.clear();
    const auto variant = space.instantiate(input);
    for (const std::size_t size : variant ? variant->launches.front().global : Shape{}) {
        Shape divisors;
        for (std::size_t side = 1; side <= std::min(size, room); ++side) {
            if (size % side == 0) {
                divisors.push_back(side);
            }
        }
        room /= input.local.emplace_back(dice.among(divisors));
    }
    return input;
}

}  // namespace clcheck
