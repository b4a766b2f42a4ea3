#include "core/data/region.hpp"

#include <algorithm>
#include <cstdint>

namespace clcheck {

std::size_t saturatingSum(std::size_t left, std::size_t right) {
    return left > SIZE_MAX - right ? SIZE_MAX : left + right;
}

std::size_t saturatingProduct(std::size_t left, std::size_t right) {
    std::size_t product = 0;
    return __builtin_mul_overflow(left, right, &product) ? SIZE_MAX : product;
}

std::size_t Box::rowStep() const {
    return rowPitch != 0 ? rowPitch : saturatingProduct(sides[0], unit);
}

std::size_t Box::sliceStep() const {
    return slicePitch != 0 ? slicePitch : saturatingProduct(sides[1], rowStep());
}

std::size_t Box::begin() const {
    return saturatingSum(saturatingProduct(origin[0], unit), saturatingSum(saturatingProduct(origin[1], rowStep()),
                                                                           saturatingProduct(origin[2], sliceStep())));
}

std::size_t Box::end() const {
    const Box corner{{sides[0], sides[1] - 1, sides[2] - 1}, sides, unit, rowPitch, slicePitch};
    return isEmpty() ? begin() : saturatingSum(begin(), corner.begin());
}

Triple Box::sidesWithin(std::size_t limit) const {
    const std::size_t room = limit - std::min(limit, begin());
    const std::size_t rowBytes = sides[0] * unit;
    const std::size_t sliceBytes = (sides[1] - 1) * rowStep() + rowBytes;
    if (room >= sliceBytes) {
        return {sides[0], sides[1], std::min(sides[2], 1 + (room - sliceBytes) / sliceStep())};
    }
    if (room >= rowBytes) {
        return {sides[0], 1 + (room - rowBytes) / rowStep(), 1};
    }
    return {room / unit, 1, 1};
}

Region::Region(const Box& box) {
    const std::size_t rowBytes = box.sides[0] * box.unit;
    const std::size_t rowsAtOnce = box.rowStep() == rowBytes ? box.sides[1] : 1;
    for (std::size_t slice = 0; slice < box.sides[2]; ++slice) {
        const std::size_t first = box.begin() + slice * box.sliceStep();
        for (std::size_t row = 0; row < box.sides[1]; row += rowsAtOnce) {
            const std::size_t begin = first + row * box.rowStep();
            add({begin, begin + rowsAtOnce * rowBytes});
        }
    }
}

void Region::add(Span span) {
    if (span.begin < span.end) {
        bytes_.add(empty() ? bytes_.end() : std::prev(bytes_.end()), intervalOf(span));
    }
}

std::vector<Span> Region::spans() const {
    std::vector<Span> spans;
    spans.reserve(spanCount());
    for (const Interval& interval : bytes_) {
        spans.push_back({interval.lower(), interval.upper()});
    }
    return spans;
}

Region Region::shiftedBy(std::size_t offset) const {
    Region shifted;
    for (const Interval& interval : bytes_) {
        shifted.add({interval.lower() + offset, interval.upper() + offset});
    }
    return shifted;
}

Region Region::sharedWith(const Region& other) const {
    Region shared;
    add_intersection(shared.bytes_, bytes_, other.bytes_);
    return shared;
}

Span Region::firstGapIn(Span span) const {
    auto next = span.begin < span.end ? bytes_.lower_bound(intervalOf(span)) : bytes_.end();
    if (next != bytes_.end() && next->lower() <= span.begin) {
        span.begin = std::min((next++)->upper(), span.end);
    }
    return {span.begin, next == bytes_.end() ? span.end : std::min(next->lower(), span.end)};
}

}  // namespace clcheck
