#include "core/data/region.hpp"

#include <algorithm>
#include <cstdint>

namespace clcheck::host {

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
            append({begin, begin + rowsAtOnce * rowBytes});
        }
    }
}

void Region::append(Span span) {
    if (span.begin >= span.end) {
        return;
    }
    if (!spans_.empty() && span.begin <= spans_.back().end) {
        spans_.back().end = std::max(spans_.back().end, span.end);
    } else {
        spans_.push_back(span);
    }
}

std::size_t Region::byteCount() const {
    std::size_t count = 0;
    for (const Span& span : spans_) {
        count += span.size();
    }
    return count;
}

Region Region::shiftedBy(std::size_t offset) && {
    for (Span& span : spans_) {
        span = {span.begin + offset, span.end + offset};
    }
    return std::move(*this);
}

Region Region::sharedWith(const Region& other) const {
    Region shared;
    if (!hull().overlaps(other.hull())) {
        return shared;
    }
    auto ours = spans_.begin();
    auto theirs = other.spans_.begin();
    while (ours != spans_.end() && theirs != other.spans_.end()) {
        shared.append({std::max(ours->begin, theirs->begin), std::min(ours->end, theirs->end)});
        ++(ours->end < theirs->end ? ours : theirs);
    }
    return shared;
}

bool Region::contains(const Region& other) const {
    if (spans_.size() == 1 && !other.empty()) {
        return hull().begin <= other.hull().begin && other.hull().end <= hull().end;
    }
    return sharedWith(other) == other;
}

}  // namespace clcheck::host
