#pragma once

#include <cstddef>
#include <cstdint>

#include "core/data/grid.hpp"
#include "core/data/shape.hpp"

namespace clcheck {

/// A test picture that looks different after any turn, mirroring, shift or change of channels: a ramp, a letter F, a
/// disc, bars, a chequerboard and a patch of noise. It is made of integers, and so is the same on every machine.
class TestPicture {
public:
    static constexpr std::uint32_t white = 0xffff;

    /// `lanes` is how many numbers an element has. `key` picks the noise and the tints.
    TestPicture(const Shape& shape, std::size_t lanes, std::uint64_t key);

    /// From 0 to `white`. The index counts numbers: element * lanes + lane.
    [[nodiscard]] std::uint32_t levelAt(std::size_t index) const;

private:
    Grid grid_;
    std::size_t channels_;
    std::uint64_t key_;
};

}  // namespace clcheck
