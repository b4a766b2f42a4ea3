#include "tools/explore/substitution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clcheck {
namespace {

constexpr std::size_t searchedBytes = std::size_t{1} << 16;
constexpr std::size_t mostTriedSingly = 32;
constexpr std::size_t mostChangedAtOnce = 1024;

/// Sets of the places, of which one probably changes the right place and none that must stay. Among many, a half does
/// that as often as a few dozen single ones do among few.
std::vector<std::vector<std::size_t>> choosePlaces(const std::vector<std::size_t>& places, Dice& dice) {
    constexpr std::size_t fewTries = 4;
    std::vector<std::vector<std::size_t>> choices;
    const bool areFew = places.size() <= mostTriedSingly;
    for (std::size_t index = 0; index < (areFew ? places.size() : fewTries); ++index) {
        choices.push_back({places[index]});
    }
    for (std::size_t half = 0; !areFew && half < 4 * fewTries; ++half) {
        std::copy_if(places.begin(),
                     places.begin() + static_cast<std::ptrdiff_t>(std::min(places.size(), 2 * mostChangedAtOnce)),
                     std::back_inserter(choices.emplace_back()), [&](std::size_t) { return dice.oneIn(2); });
    }
    return choices;
}

/// The fewest bytes from which a kernel can have made the number.
std::size_t widthOf(Number number) {
    std::size_t width = 1;
    while (width < sizeof(std::uint64_t) && (number >= std::ldexp(1.0L, static_cast<int>(8 * width)) ||
                                             number < -std::ldexp(0.5L, static_cast<int>(8 * width)))) {
        ++width;
    }
    return width;
}

/// Where the bytes of a number lie, from its start and with the least significant first.
using ByteOrder = std::vector<std::size_t>;

class Substituter {
public:
    Substituter(const Substitution& substitution, const InputBuffer& buffer, const ContentsPatch& patch, Reach reach,
                Dice& dice)
        : substitution_(substitution),
          buffer_(buffer),
          patch_(patch),
          reach_(reach),
          dice_(dice),
          bytes_(buffer.bytesWith(patch, searchedBytes)) {}

    std::vector<ContentsPatch> patches() {
        const auto type = buffer_.element().type;
        const bool hasBytes = type && !isFloating(type->scalar) && type->lanes != 3 && !isFloating(substitution_.type);
        const std::size_t size = hasBytes ? sizeOf(type->scalar) : 0;
        if (size != 1) {
            asNumbers();
        }
        const std::size_t width = std::max(widthOf(substitution_.seen), widthOf(substitution_.wanted));
        // Wider numbers may each hold one byte or several, but that is likely only where a kernel looks for a constant.
        std::set<std::size_t> strides;
        if (hasBytes && (size == 1 || (substitution_.isOfEquality && substitution_.isOfConstant))) {
            strides.insert({1, width == 1 ? 1 : size});
        }
        for (const std::size_t stride : strides) {
            ByteOrder order(width);
            std::ranges::generate(order, [&, next = std::size_t{0}]() mutable { return stride * next++; });
            asBytes(order, stride);
            if (width > 1) {
                std::ranges::reverse(order);
                asBytes(order, stride);
            }
        }
        return std::move(patches_);
    }

private:
    void asNumbers() {
        const ElementLayout& element = buffer_.element();
        std::vector<std::size_t> places;
        for (std::size_t index = 0; index < bytes_.size() / element.size * element.slots.size(); ++index) {
            if (loadNumber(buffer_.typeAt(index), &bytes_[offsetOfNumber(index, element)]) == substitution_.seen) {
                places.push_back(index);
            }
        }
        for (const auto& chosen : choosePlaces(places, dice_)) {
            ContentsPatch changed = patch_;
            for (const std::size_t index : chosen) {
                buffer_.put(index, substitution_.wanted, changed, reach_);
            }
            keep(std::move(changed));
        }
    }

    void asBytes(const ByteOrder& order, std::size_t stride) {
        const auto byteOf = [](Number number, std::size_t rank) {
            return static_cast<std::byte>(bitsOfInteger(number) >> (8 * rank));
        };
        const std::size_t span = std::ranges::max(order) + 1;
        std::vector<std::byte> seen;
        while (seen.size() < order.size()) {
            seen.push_back(byteOf(substitution_.seen, seen.size()));
        }
        std::vector<std::size_t> places;
        for (std::size_t start = 0; start + span <= bytes_.size(); start += stride) {
            if (std::ranges::equal(order, seen, {}, [&](std::size_t offset) { return bytes_[start + offset]; })) {
                places.push_back(start);
            }
        }
        const Scalar type = buffer_.typeAt(0);
        for (const auto& chosen : choosePlaces(places, dice_)) {
            std::vector<std::byte> bytes = bytes_;
            ContentsPatch changed = patch_;
            std::size_t unchangedFrom = 0;
            for (const std::size_t start : chosen) {
                if (start < unchangedFrom) {
                    continue;
                }
                unchangedFrom = start + span;
                for (std::size_t rank = 0; rank < order.size(); ++rank) {
                    bytes[start + order[rank]] = byteOf(substitution_.wanted, rank);
                }
                for (std::size_t index = start / sizeOf(type); index * sizeOf(type) < unchangedFrom; ++index) {
                    buffer_.put(index, loadNumber(type, &bytes[index * sizeOf(type)]), changed, reach_);
                }
            }
            keep(std::move(changed));
        }
    }

    void keep(ContentsPatch changed) {
        if (changed != patch_) {
            patches_.push_back(std::move(changed));
        }
    }

    const Substitution& substitution_;
    const InputBuffer& buffer_;
    const ContentsPatch& patch_;
    Reach reach_;
    Dice& dice_;
    std::vector<std::byte> bytes_;
    std::vector<ContentsPatch> patches_;
};

}  // namespace

std::vector<Substitution> substitutionsFor(const Comparison& comparison, const std::pair<Number, Number>& operands) {
    std::vector<Substitution> substitutions;
    const auto add = [&](Number seen, Number other) {
        const Number step = isFloating(comparison.type) ? std::max(std::abs(other), 1.0L) / 256 : 1;
        for (const Number wanted :
             comparison.isEquality ? std::vector{other} : std::vector{other, other + step, other - step}) {
            if (std::isfinite(seen) && std::isfinite(wanted) && wanted != seen && canHold(comparison.type, wanted)) {
                substitutions.push_back(
                    {seen, wanted, comparison.type, comparison.isEquality, comparison.isAgainstConstant});
            }
        }
    };
    add(operands.first, operands.second);
    if (!comparison.isAgainstConstant) {
        add(operands.second, operands.first);
    }
    return substitutions;
}

std::vector<ContentsPatch> substitute(const Substitution& substitution, const InputBuffer& buffer,
                                      const ContentsPatch& patch, Reach reach, Dice& dice) {
    return Substituter(substitution, buffer, patch, reach, dice).patches();
}

}  // namespace clcheck
