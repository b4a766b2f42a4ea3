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

Region::Region(Span first, std::size_t count, std::size_t step) {
    if (first.begin < first.end && count != 0) {
        rows_ = count == 1 || step <= first.size() ? Rows{{first.begin, first.end + (count - 1) * step}, 1}
                                                   : Rows{first, count, step};
    }
}

Region::Region(const Box& box) {
    const Span row{box.begin(), box.begin() + box.sides[0] * box.unit};
    const Region slice(row, box.sides[1], box.rowStep());
    if (slice.spanCount() <= 1) {
        *this = Region(slice.hull(), box.sides[2], box.sliceStep());
    } else if (box.sides[2] == 1 || box.sliceStep() == box.sides[1] * box.rowStep()) {
        *this = Region(row, box.sides[1] * box.sides[2], box.rowStep());
    } else {
        for (std::size_t index = 0; index < box.sides[2]; ++index) {
            slice.shiftedBy(index * box.sliceStep()).forEachSpan([&](Span span) { add(span); });
        }
    }
}

void Region::scatter() {
    for (std::size_t row = 0; row < rows_.count; ++row) {
        scattered_.add(scattered_.empty() ? scattered_.end() : std::prev(scattered_.end()),
                       {rows_[row].begin, rows_[row].end});
    }
    rows_ = {};
}

void Region::add(Span span) {
    if (span.begin >= span.end || (rows_.count != 0 && contains(span))) {
        return;
    }
    const Span all = empty() ? span : hull();
    if ((spanCount() <= 1 && span.begin <= all.end && all.begin <= span.end) ||
        (span.begin <= all.begin && all.end <= span.end)) {
        *this = Region(Span{std::min(span.begin, all.begin), std::max(span.end, all.end)});
        return;
    }
    scatter();
    scattered_.add(std::prev(scattered_.end()), {span.begin, span.end});
}

std::optional<Rows> Region::joinedAtOnce(const Region& other) const {
    if (!scattered_.empty() || !other.scattered_.empty()) {
        return std::nullopt;
    }
    if (other.contains(*this) || contains(other)) {
        return contains(other) ? rows_ : other.rows_;
    }
    const auto [low, high] = std::minmax(
        rows_, other.rows_, [](const Rows& one, const Rows& next) { return one.first.begin < next.first.begin; });
    if (low.count == high.count && low.step == high.step && high.first.begin <= low.first.end) {
        return Rows{{low.first.begin, std::max(low.first.end, high.first.end)}, low.count, low.step};
    }
    // The rows of one may go on where those of the other end.
    const std::size_t step =
        std::max(low.step, high.step) != 0 ? std::max(low.step, high.step) : high.first.begin - low.first.begin;
    const bool goesOn = low.first.size() == high.first.size() &&
                        (low.count == 1 || high.count == 1 || low.step == high.step) &&
                        high.first.begin == low.first.begin + low.count * step;
    return goesOn ? std::optional(Rows{low.first, low.count + high.count, step}) : std::nullopt;
}

void Region::add(const Region& other) {
    if (const auto joined = joinedAtOnce(other)) {
        *this = Region(joined->first, joined->count, joined->step);
    } else if (other.contains(*this)) {
        *this = other;
    } else if (!contains(other)) {
        other.forEachSpan([&](Span span) { add(span); });
    }
}

void Region::remove(const Region& other) {
    if (other.contains(*this)) {
        *this = {};
    } else if (hull().overlaps(other.hull())) {
        scatter();
        other.forEachSpan([&](Span span) { scattered_ -= Interval(span.begin, span.end); });
    }
}

std::vector<Span> Region::spans() const {
    std::vector<Span> spans;
    spans.reserve(spanCount());
    forEachSpan([&](Span span) { spans.push_back(span); });
    return spans;
}

Span Region::hull() const {
    if (rows_.count != 0) {
        return {rows_.first.begin, rows_[rows_.count - 1].end};
    }
    return empty() ? Span{} : Span{lower(scattered_), upper(scattered_)};
}

Region Region::shiftedBy(std::size_t offset) const {
    Region shifted({rows_.first.begin + offset, rows_.first.end + offset}, rows_.count, rows_.step);
    for (const Interval& interval : scattered_) {
        shifted.add({interval.lower() + offset, interval.upper() + offset});
    }
    return shifted;
}

Region Region::inUnitsOf(std::size_t unit) const {
    Region scaled({rows_.first.begin / unit, rows_.first.end / unit}, rows_.count, rows_.step / unit);
    for (const Interval& interval : scattered_) {
        scaled.add({interval.lower() / unit, interval.upper() / unit});
    }
    return scaled;
}

Region Region::sharedWith(const Region& other) const {
    if (spanCount() > other.spanCount()) {
        return other.sharedWith(*this);
    }
    if (contains(other.hull())) {
        return other;
    }
    Region shared;
    forEachSpan([&](Span own) {
        for (Span next = other.spanAfter(own.begin); next.overlaps(own); next = other.spanAfter(next.end)) {
            shared.add({std::max(next.begin, own.begin), std::min(next.end, own.end)});
        }
    });
    return shared;
}

Span Region::spanAfter(std::size_t byte) const {
    if (byte >= hull().end) {
        return {};
    }
    if (rows_.count != 0) {
        return rows_[byte < rows_.first.end ? 0 : (byte - rows_.first.end) / rows_.step + 1];
    }
    const auto next = scattered_.lower_bound({byte, byte + 1});
    return {next->lower(), next->upper()};
}

bool Region::contains(Span span) const {
    const Span next = spanAfter(span.begin);
    return span.begin >= span.end || (next.begin <= span.begin && span.end <= next.end);
}

bool Region::contains(const Region& other) const {
    const Span all = other.hull();
    if (contains(all) || all.begin < hull().begin || all.end > hull().end) {
        return contains(all);
    }
    if (rows_.count > 1 && other.rows_.count > 1 && other.rows_.step % rows_.step == 0) {
        return contains(other.rows_.first);
    }
    for (Span next = other.spanAfter(all.begin); next.size() != 0; next = other.spanAfter(next.end)) {
        if (!contains(next)) {
            return false;
        }
    }
    return true;
}

Span Region::firstGapIn(Span span) const {
    Span next = spanAfter(span.begin);
    if (next.contains(span.begin)) {
        span.begin = std::min(next.end, span.end);
        next = spanAfter(next.end);
    }
    return {span.begin, next.size() == 0 ? span.end : std::min(next.begin, span.end)};
}

}  // namespace clcheck
