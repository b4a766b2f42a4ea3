#pragma once

#include <array>
#include <boost/icl/interval_set.hpp>
#include <cstddef>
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

/// A set of bytes.
class Region {
public:
    Region() = default;
    explicit Region(Span span) { add(span); }
    explicit Region(const Box& box);

    /// It is fastest for a span that lies after all others.
    void add(Span span);
    void add(const Region& other) { bytes_ += other.bytes_; }
    void remove(Span span) { bytes_ -= intervalOf(span); }

    /// In order, and apart from each other.
    [[nodiscard]] std::vector<Span> spans() const;
    [[nodiscard]] std::size_t spanCount() const { return bytes_.iterative_size(); }
    [[nodiscard]] bool empty() const { return bytes_.empty(); }
    [[nodiscard]] Span hull() const { return empty() ? Span{} : Span{lower(bytes_), upper(bytes_)}; }
    [[nodiscard]] std::size_t byteCount() const { return length(bytes_); }
    [[nodiscard]] Region shiftedBy(std::size_t offset) const;
    [[nodiscard]] Region sharedWith(const Region& other) const;
    [[nodiscard]] bool contains(const Region& other) const { return boost::icl::contains(bytes_, other.bytes_); }
    [[nodiscard]] bool contains(Span span) const { return boost::icl::contains(bytes_, intervalOf(span)); }
    /// The first run of bytes within `span` that are not in the set. It is empty if there is none.
    [[nodiscard]] Span firstGapIn(Span span) const;
    bool operator==(const Region&) const = default;

private:
    using Interval = boost::icl::right_open_interval<std::size_t>;

    static Interval intervalOf(Span span) { return {span.begin, span.end}; }

    boost::icl::interval_set<std::size_t, std::less, Interval> bytes_;
};

std::size_t saturatingSum(std::size_t left, std::size_t right);
std::size_t saturatingProduct(std::size_t left, std::size_t right);

}  // namespace clcheck
