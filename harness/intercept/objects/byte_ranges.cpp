#include "intercept/objects/byte_ranges.hpp"

#include <algorithm>

namespace clcheck::layer {

void ByteRanges::add(ByteSpan span) {
    if (span.size == 0) {
        return;
    }
    std::size_t begin = span.begin;
    const std::size_t end = firstGap(span.end());
    if (const auto next = ranges_.upper_bound(begin); next != ranges_.begin() && std::prev(next)->second >= begin) {
        begin = std::prev(next)->first;
    }
    ranges_.erase(ranges_.lower_bound(begin), ranges_.lower_bound(end));
    ranges_[begin] = end;
}

void ByteRanges::remove(ByteSpan span) {
    if (span.size == 0) {
        return;
    }
    const std::size_t tailEnd = firstGap(span.end());
    const auto next = ranges_.erase(ranges_.lower_bound(span.begin), ranges_.lower_bound(span.end()));
    if (next != ranges_.begin()) {
        std::prev(next)->second = std::min(std::prev(next)->second, span.begin);
    }
    if (tailEnd > span.end()) {
        ranges_[span.end()] = tailEnd;
    }
}

std::size_t ByteRanges::firstGap(std::size_t offset) const {
    const auto next = ranges_.upper_bound(offset);
    return next == ranges_.begin() ? offset : std::max(offset, std::prev(next)->second);
}

}  // namespace clcheck::layer
