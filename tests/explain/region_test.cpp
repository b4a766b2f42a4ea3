#include "pictures.hpp"

namespace clcheck::test {
namespace {

/// Unrelated values where `isSpoilt(x, y)`. In a flat shape, y * width + x is the index.
std::vector<Explanation> explainSpoiling(const auto& isSpoilt,
                                         const std::vector<std::size_t>& shape = {height, width}) {
    const auto expected = randomValues<int>(0, 100000);
    const auto others = randomValues<int>(0, 100000, expected.size(), 2);
    const auto actual =
        picture<int>([&](auto x, auto y) { return (isSpoilt(x, y) ? others : expected)[y * width + x]; });
    return explained(compared(actual, expected, shape));
}

auto isExplanation(const std::string& summary, const std::string& words) {
    return testing::AllOf(testing::Field(&Explanation::summary, summary),
                          testing::Field(&Explanation::message, HasSubstr(words)));
}

TEST(Border, FiresWithTheSidesAndTheirThickness) {
    EXPECT_THAT(
        explainSpoiling([](auto x, auto y) { return x >= width - 3 || y >= height - 3; }),
        ElementsAre(isExplanation("confined to the border", "to 3 rows at the bottom, 3 columns at the right;")));
    EXPECT_THAT(explainSpoiling([](auto x, auto) { return x == 0; }),
                ElementsAre(isExplanation("confined to the border", "to 1 column at the left;")));
    EXPECT_THAT(
        explainSpoiling([](auto x, auto y) { return (x == 0 && y == 0) || (x == width - 1 && y == height - 1); },
                        {width * height}),
        ElementsAre(isExplanation("confined to the border", "1 element at the start, 1 element at the end")));
}

TEST(Border, IsSilentWhenTheMiddleIsWrongTooAndOnOneStrayElement) {
    EXPECT_THAT(explainSpoiling([](auto x, auto) { return x == 0 || x == width / 2; }), IsEmpty());
    EXPECT_THAT(explainSpoiling([](auto x, auto y) { return x == 1 && y == 20; }), IsEmpty());
}

TEST(Tail, FiresWithItsLength) {
    EXPECT_THAT(explainSpoiling([](auto x, auto y) { return y * width + x >= 1664; }, {width * height}),
                ElementsAre(isExplanation("only the tail", "last 64 elements, from [1664] on")));
}

TEST(Tail, IsSilentWhenRightElementsFollow) {
    EXPECT_THAT(explainSpoiling([](auto, auto y) { return y == 25; }, {width * height}), IsEmpty());
}

TEST(FirstGroup, FiresWhenItAloneIsRightOrWrong) {
    EXPECT_THAT(explainSpoiling([](auto x, auto y) { return y * width + x >= 64; }, {width * height}),
                ElementsAre(isExplanation("only the first group is right", "first 64 elements")));
    EXPECT_THAT(explainSpoiling([](auto x, auto y) { return x >= 16 || y >= 4; }),
                ElementsAre(isExplanation("only the first group is right", "first 4 rows of 16 elements")));
    EXPECT_THAT(explainSpoiling([](auto x, auto y) { return y * width + x < 64; }, {width * height}),
                ElementsAre(isExplanation("only the first group is wrong", "first 64 elements")));
}

TEST(FirstGroup, IsSilentWhenLaterGroupsAreRightToo) {
    EXPECT_THAT(explainSpoiling([](auto x, auto y) { return (y * width + x) / 64 % 2 == 1; }, {width * height}),
                IsEmpty());
}

}  // namespace
}  // namespace clcheck::test
