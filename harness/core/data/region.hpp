#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace clcheck::host {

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
    explicit Region(Span span) { append(span); }
    explicit Region(const Box& box);

    /// `span` must not begin before those that were appended already.
    void append(Span span);

    [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
    [[nodiscard]] bool empty() const { return spans_.empty(); }
    [[nodiscard]] Span hull() const { return empty() ? Span{} : Span{spans_.front().begin, spans_.back().end}; }
    [[nodiscard]] std::size_t byteCount() const;
    [[nodiscard]] Region shiftedBy(std::size_t offset) &&;
    [[nodiscard]] Region sharedWith(const Region& other) const;
    [[nodiscard]] bool contains(const Region& other) const;
    bool operator==(const Region&) const = default;

private:
    std::vector<Span> spans_;
};

std::size_t saturatingSum(std::size_t left, std::size_t right);
std::size_t saturatingProduct(std::size_t left, std::size_t right);

}  // namespace clcheck::host
