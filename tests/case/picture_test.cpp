#include <algorithm>
#include <set>

#include "case_folder.hpp"
#include "cases/data/generate.hpp"

namespace clcheck {
namespace {

constexpr std::size_t side = 64;

template <typename T>
std::vector<T> pictureOf(const char* type, const Shape& shape, std::optional<NumberRange> range = {}) {
    return valuesOf<T>(generateElements({{.fill = Fill::Picture, .range = range}},
                                        ElementLayout::of(*parseElementType(type)), shape, 1));
}

TEST(PictureFill, ReachesBothEndsOfItsRangeAndNoFurther) {
    const auto bytes = pictureOf<std::uint8_t>("uchar", {256, 256});
    EXPECT_EQ(std::set(bytes.begin(), bytes.end()).size(), 256U);
    const auto longs = std::ranges::minmax(pictureOf<std::int64_t>("long", {side, side}));
    EXPECT_EQ(longs.min, INT64_MIN);
    EXPECT_EQ(longs.max, INT64_MAX);
    const auto floats = std::ranges::minmax(pictureOf<float>("float", {100}, NumberRange{2, 5}));
    EXPECT_EQ(floats.min, 2);
    EXPECT_EQ(floats.max, 5);
    EXPECT_EQ(pictureOf<int>("int3", {1}).size(), 4U);
}

TEST(PictureFill, IsPlainlyChangedByEveryTurnAndMirroring) {
    const auto pixels = pictureOf<std::uint8_t>("uchar", {side, side});
    for (unsigned symmetry = 1; symmetry < 8; ++symmetry) {
        std::size_t changed = 0;
        for (std::size_t index = 0; index < pixels.size(); ++index) {
            const std::size_t x = (symmetry & 1U) != 0 ? side - 1 - index % side : index % side;
            const std::size_t y = (symmetry & 2U) != 0 ? side - 1 - index / side : index / side;
            const int moved = pixels[(symmetry & 4U) != 0 ? x * side + y : y * side + x];
            changed += std::abs(moved - pixels[index]) > 32 ? 1 : 0;
        }
        EXPECT_GT(changed, pixels.size() / 3) << symmetry;
    }
}

TEST(PictureFill, ChannelsAreLanesOrALastDimensionAndDiffer) {
    const auto pixels = pictureOf<std::uint8_t>("uchar4", {side, side});
    EXPECT_EQ(pixels, pictureOf<std::uint8_t>("uchar", {side, side, 4}));
    const auto disc = pixels.begin() + 4 * (side / 4 * side + 2 * side / 3);
    EXPECT_EQ(std::set(disc, disc + 4).size(), 4U);
}

using PictureInACase = CaseFolder;

TEST_F(PictureInACase, GivesWayToEdgeValues) {
    const auto fillWith = [&](bool edges) {
        const Variant variant = variantOf("args.a = { shape = [8, 8], fill = 'picture' }", {.edges = edges});
        return std::get<Generated>(std::get<BufferSpec>(variant.arguments.at(0).form).contents->source).pattern.fill;
    };
    EXPECT_EQ(fillWith(false), Fill::Picture);
    EXPECT_EQ(fillWith(true), Fill::Edges);
}

}  // namespace
}  // namespace clcheck
