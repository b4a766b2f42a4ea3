#pragma once

#include <cstddef>
#include <map>

namespace clcheck::layer {

struct ByteSpan {
    std::size_t begin = 0;
    std::size_t size = 0;

    [[nodiscard]] std::size_t end() const { return begin + size; }
};

/// A set of byte offsets.
class ByteRanges {
public:
    void add(ByteSpan span);
    void remove(ByteSpan span);

    /// The first offset from `offset` on that is not in the set.
    [[nodiscard]] std::size_t firstGap(std::size_t offset) const;
    [[nodiscard]] bool covers(ByteSpan span) const { return firstGap(span.begin) >= span.end(); }

    /// Ends by beginnings. No two ranges touch.
    [[nodiscard]] const std::map<std::size_t, std::size_t>& ranges() const { return ranges_; }

private:
    std::map<std::size_t, std::size_t> ranges_;
};

}  // namespace clcheck::layer
