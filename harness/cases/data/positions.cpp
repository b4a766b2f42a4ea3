#include "cases/data/positions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "cases/data/generate.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

/// With fewer numbers than this, fixing some of them would leave too little to the seed.
constexpr std::size_t leastToFixSome = 4;

/// Two different places among `count`.
std::pair<std::size_t, std::size_t> twoPlaces(std::size_t count, std::uint64_t key) {
    const std::size_t first = randomBits(key + 1, 0) % count;
    return {first, (first + 1 + randomBits(key + 1, 1) % (count - 1)) % count};
}

void requireRoomFor(std::uint64_t largest, const Pattern& pattern, Scalar scalar) {
    if (static_cast<Number>(largest) > rangeOf(scalar).high) {
        throw Error(fmt::format("positions in '{}' go up to {}, which `{}` cannot hold", pattern.target,
                                grouped(largest), ElementType{scalar}.name()));
    }
}

std::vector<std::uint64_t> indicesOf(const Pattern& pattern, const BufferExtent& target, Scalar scalar,
                                     std::size_t count, std::uint64_t key) {
    const auto indexOf = [&](std::uint64_t element) {
        return element / target.rowLength * target.pitch + element % target.rowLength;
    };
    const auto last = static_cast<Number>(indexOf(target.rows * target.rowLength - 1));
    const auto elementsBefore = [&](Number bound) {
        const auto index = static_cast<std::uint64_t>(std::clamp<Number>(bound, 0, last + 1));
        return index / target.pitch * target.rowLength + std::min(index % target.pitch, target.rowLength);
    };
    const NumberRange range = pattern.range.value_or(NumberRange{0, last});
    const std::uint64_t low = elementsBefore(std::ceil(range.low));
    const std::uint64_t end = elementsBefore(std::floor(range.high) + 1);
    if (low >= end) {
        throw Error(fmt::format("the range [{}, {}] holds no index of '{}', whose last is {}", formatNumber(range.low),
                                formatNumber(range.high), pattern.target, formatNumber(last)));
    }
    const std::uint64_t high = end - 1;
    requireRoomFor(indexOf(high), pattern, scalar);

    const std::array edges{low, high, std::min(low + 1, high), std::max(high, low + 1) - 1};
    std::vector<std::uint64_t> indices(count);
    for (std::size_t place = 0; place < count; ++place) {
        const std::uint64_t dice = randomBits(~key, place) % 16;
        indices[place] =
            indexOf(pattern.fill == Fill::Edges || dice < 2 ? edges[dice % edges.size()]
                                                            : low + scaledTo(randomBits(key, place), high - low));
    }
    if (count >= leastToFixSome) {
        const auto [ofLow, ofHigh] = twoPlaces(count, key);
        indices[ofLow] = indexOf(low);
        indices[ofHigh] = indexOf(high);
    }
    return indices;
}

/// Rows are empty, short or, now and then, long. Among edge values, a few rows have nearly everything.
std::uint64_t weightOfRow(Fill fill, std::uint64_t bits) {
    const std::uint64_t dice = bits % 16;
    if (fill == Fill::Edges) {
        return dice < 8 ? 0 : (dice == 8 ? 1024 : 1);
    }
    return dice < 3 ? 0 : (1 + scaledTo(bits, 15)) * (dice == 3 ? 6 : 1);
}

std::vector<std::uint64_t> offsetsInto(const Pattern& pattern, const BufferExtent& target, Scalar scalar,
                                       std::size_t count, std::uint64_t key) {
    if (target.pitch != target.rowLength) {
        throw Error(fmt::format("'{}' has a pitch, so its padding would lie between two offsets", pattern.target));
    }
    if (count < 2) {
        throw Error(
            fmt::format("offsets into '{}' start at 0 and end at its size, so there are at least two: one "
                        "more than there are rows",
                        pattern.target));
    }
    const std::uint64_t total = target.rows * target.rowLength;
    requireRoomFor(total, pattern, scalar);

    const std::size_t rows = count - 1;
    std::vector<std::uint64_t> offsets(count);
    for (std::size_t row = 0; row < rows; ++row) {
        offsets[row + 1] = weightOfRow(pattern.fill, randomBits(key, row));
    }
    const auto [filled, empty] = twoPlaces(std::max<std::size_t>(rows, 2), key);
    offsets[filled % rows + 1] = std::max<std::uint64_t>(offsets[filled % rows + 1], 1);
    if (count >= leastToFixSome) {
        offsets[empty + 1] = 0;
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const std::uint64_t weight = offsets.back();
    for (std::uint64_t& offset : offsets) {
        offset = static_cast<std::uint64_t>(static_cast<__uint128_t>(offset) * total / weight);
    }
    return offsets;
}

}  // namespace

std::vector<std::uint64_t> generatePositions(const Pattern& pattern, const BufferExtent& target, Scalar scalar,
                                             std::size_t count, std::uint64_t key) {
    if (isFloating(scalar)) {
        throw Error(fmt::format("positions in '{}' need an integer type, not `{}`", pattern.target,
                                ElementType{scalar}.name()));
    }
    return pattern.positions == Positions::Indices ? indicesOf(pattern, target, scalar, count, key)
                                                   : offsetsInto(pattern, target, scalar, count, key);
}

}  // namespace clcheck
