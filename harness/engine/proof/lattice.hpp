#pragma once

#include <optional>

#include "core/data/region.hpp"
#include "engine/proof/affine.hpp"

namespace clcheck::proof {

/// Bytes, and their copies at regular distances.
class Lattice {
public:
    /// Where a Region's offsets count from, so that they can be negative.
    static constexpr std::size_t origin = std::size_t{1} << 62U;

    /// Empty unless the bytes lie far from the ends of the address space.
    static std::optional<Region> spanAt(Wide begin, Wide end);

    explicit Lattice(Region bytes) : bytes_(std::move(bytes)) {}

    /// Adds `factor` times each value of the range to the offsets.
    void spread(std::int64_t factor, const Interval& range);

    /// Empty when it has more than `mostSpans`.
    [[nodiscard]] std::optional<Region> expanded(std::size_t mostSpans) const {
        auto bytes = unionOf({*this}, mostSpans);
        return bytes && bytes->spanCount() <= mostSpans ? bytes : std::nullopt;
    }
    /// The same, but a single rectangle may have any number of rows.
    static std::optional<Region> unionOf(std::vector<Lattice> lattices, std::size_t mostSpans);

private:
    struct Repetition {
        std::size_t stride = 0;
        std::size_t count = 0;

        auto operator<=>(const Repetition&) const = default;
    };

    /// Whether copies that touch have become one span.
    bool fold();

    Region bytes_;
    std::vector<Repetition> repetitions_;  ///< The shortest stride first.
    bool isTooFar_ = false;
};

}  // namespace clcheck::proof
