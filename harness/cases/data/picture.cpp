#include "cases/data/picture.hpp"

#include <algorithm>

#include "cases/data/generate.hpp"

namespace clcheck {
namespace {

/// Places are in thousandths of the picture's width and height.
constexpr std::int64_t pictureSide = 1000;

struct PicturePoint {
    std::int64_t x;
    std::int64_t y;

    [[nodiscard]] bool liesIn(std::int64_t left, std::int64_t top, std::int64_t right, std::int64_t bottom) const {
        return x >= left && x < right && y >= top && y < bottom;
    }
    [[nodiscard]] bool liesInLetter() const {
        return liesIn(70, 60, 150, 480) || liesIn(70, 60, 380, 140) || liesIn(70, 230, 290, 300);
    }
    [[nodiscard]] bool liesInDisc() const { return (x - 680) * (x - 680) + (y - 250) * (y - 250) < 170 * 170; }
};

std::int64_t thousandthsAt(std::size_t position, std::size_t size) {
    return static_cast<std::int64_t>((2 * position + 1) * pictureSide / (2 * size));
}

}  // namespace

TestPicture::TestPicture(const Shape& shape, std::size_t lanes, std::uint64_t key)
    : grid_(gridOf({.shape = shape})), channels_(grid_.channels * lanes), key_(key) {}

std::uint32_t TestPicture::levelAt(std::size_t index) const {
    const auto [slice, row, column] = grid_.pointOf(index / channels_);
    // A single row is a cut through the bars, the ramp and the noise.
    const PicturePoint point{thousandthsAt(column, grid_.width()),
                             grid_.height() == 1 ? 600 : thousandthsAt(row, grid_.height())};
    const auto noise = static_cast<std::int64_t>(randomBits(key_, index) & white);
    // Channels, slices and buffers differ in their tint, so that one cannot pass for another.
    const std::size_t layer = slice * channels_ + index % channels_;
    const auto tint = static_cast<std::int64_t>((randomBits(~key_, 0) + layer * 0x6187) & white);
    if (point.liesIn(40, 30, 410, 510)) {
        return point.liesInLetter() ? white : 0;
    }
    if (point.liesInDisc()) {
        return tint;
    }
    if (point.liesIn(40, 560, 440, 700)) {
        // The bars get narrower to the right.
        return (point.x + 60) * (point.x + 60) / 20000 % 2 == 0 ? white : 0;
    }
    if (point.liesIn(120, 740, 400, 880)) {
        return (row / 2 + column / 2) % 2 == 0 ? white : 0;
    }
    if (point.liesIn(620, 540, 900, 860)) {
        return noise;
    }
    if (point.liesIn(0, 910, pictureSide, 970)) {
        return white - white * column / std::max<std::size_t>(grid_.width() - 1, 1);
    }
    // With some grain, since on a smooth ramp a shift looks like an offset.
    const std::int64_t ramp = white * (2 * point.x + point.y) / (3 * pictureSide);
    return (22 * ramp + 8 * tint + 2 * noise) / 32;
}

}  // namespace clcheck
