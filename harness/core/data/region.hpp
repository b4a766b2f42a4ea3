#pragma once

#include <array>
#include <boost/icl/interval_set.hpp>
#include <cstddef>
#include <optional>
#include <vector>

namespace clcheck {

/// Bytes from `begin` up to, and without, `end`.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
    [[nodiscard]] bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
    [[nodiscard]] bool contains(std::size_t byte) const { return begin <= byte && byte < end; }
    bool operator==(const Span&) const = default;
};

using Triple = std::array<std::size_t, 3>;

/// Rows and slices within linear memory.
struct Box {
    Triple origin{0, 0, 0};  ///< In units, rows and slices, as is `sides`.
    Triple sides{1, 1, 1};
    std::size_t unit = 1;
    std::size_t rowPitch = 0;  ///< 0 stands for tight packing, as in OpenCL.
    std::size_t slicePitch = 0;

    [[nodiscard]] std::size_t rowStep() const;
    [[nodiscard]] std::size_t sliceStep() const;
    /// These saturate, since a program may pass any number.
    [[nodiscard]] std::size_t begin() const;
    [[nodiscard]] std::size_t end() const;
    [[nodiscard]] bool isEmpty() const { return sides[0] == 0 || sides[1] == 0 || sides[2] == 0; }
    [[nodiscard]] Box cutTo(const Triple& smaller) const { return {origin, smaller, unit, rowStep(), sliceStep()}; }
    /// The sides of a first part of it that ends by `limit`; none of them is 0 unless nothing fits.
    [[nodiscard]] Triple sidesWithin(std::size_t limit) const;
};

/// Spans of one size at equal distances, with gaps between them.
struct Rows {
    Span first;
    std::size_t count = 0;
    std::size_t step = 0;  ///< 0 for a single one.

    [[nodiscard]] Span operator[](std::size_t row) const { return {first.begin + row * step, first.end + row * step}; }
};

/// A set of bytes. A span or a rectangle costs the same however large it is.
class Region {
public:
    Region() = default;
    explicit Region(Span span) : rows_{span, span.begin < span.end ? 1U : 0U} {}
    /// Copies of `first`, `step` bytes apart.
    Region(Span first, std::size_t count, std::size_t step);
    explicit Region(const Box& box);

    /// It is fastest for a span that lies after all others.
    void add(Span span);
    void add(const Region& other);
    void remove(const Region& other);
    /// Whether `add` would take no time and memory for each span.
    [[nodiscard]] bool joinsAtOnce(const Region& other) const { return joinedAtOnce(other).has_value(); }

    /// In order, and apart from each other.
    void forEachSpan(const auto& visit) const {
        for (std::size_t row = 0; row < rows_.count; ++row) {
            visit(rows_[row]);
        }
        for (const Interval& interval : scattered_) {
            visit(Span{interval.lower(), interval.upper()});
        }
    }
    [[nodiscard]] std::vector<Span> spans() const;
    /// Null for one that was not made as a rectangle.
    [[nodiscard]] const Rows* rows() const { return rows_.count != 0 ? &rows_ : nullptr; }
    [[nodiscard]] std::size_t spanCount() const { return rows_.count + scattered_.iterative_size(); }
    [[nodiscard]] bool empty() const { return spanCount() == 0; }
    [[nodiscard]] Span hull() const;
    [[nodiscard]] std::size_t byteCount() const { return rows_.count * rows_.first.size() + length(scattered_); }
    [[nodiscard]] Region shiftedBy(std::size_t offset) const;
    /// For one whose spans start and end at multiples of `unit`.
    [[nodiscard]] Region inUnitsOf(std::size_t unit) const;
    [[nodiscard]] Region sharedWith(const Region& other) const;
    [[nodiscard]] bool contains(const Region& other) const;
    [[nodiscard]] bool contains(Span span) const;
    /// The first run of bytes within `span` that are not in the set. It is empty if there is none.
    [[nodiscard]] Span firstGapIn(Span span) const;
    bool operator==(const Region& other) const {
        return spanCount() == other.spanCount() && contains(other) && other.contains(*this);
    }

private:
    using Interval = boost::icl::right_open_interval<std::size_t>;

    /// The first span that ends after `byte`; an empty one if there is none.
    [[nodiscard]] Span spanAfter(std::size_t byte) const;
    [[nodiscard]] std::optional<Rows> joinedAtOnce(const Region& other) const;
    void scatter();

    // At most one of these holds anything.
    Rows rows_;
    boost::icl::interval_set<std::size_t, std::less, Interval> scattered_;
};

std::size_t saturatingSum(std::size_t left, std::size_t right);
std::size_t saturatingProduct(std::size_t left, std::size_t right);

}  // namespace clcheck
