#include "pictures.hpp"

namespace clcheck::test {
namespace {

TEST(Overlap, IntegerBitsWithAPitchInBytes) {
    const auto sums = mapped(randomValues<float>(1, 12000), [](float value) { return std::round(value); });
    const auto actual = picture<float>([&](auto x, auto y) {
        return y % 4 == 0 ? std::bit_cast<float>(static_cast<int>(sums[y / 4 * width + x])) : 0;
    });
    OutputComparison output = compared(actual, sums);
    output.unwritten = picture<std::uint8_t>([](auto, auto y) { return y % 4 != 0; });
    const auto explanations = explained(output);
    ASSERT_THAT(summariesOf(output),
                ElementsAre("row pitch 4 times too large", "int bits read as float", "never written"));
    EXPECT_DOUBLE_EQ(explanations[0].share, 35.0 / 36);
    EXPECT_DOUBLE_EQ(explanations[1].share, 0.25);
    EXPECT_DOUBLE_EQ(explanations[2].share, 0.75);
}

TEST(Overlap, TransposedAndRoundedTowardZero) {
    const auto exact = randomValues<float>(0, 900, 40 * 40);
    const auto nearest = generated<int>(exact.size(), [&](auto at) { return std::lround(exact[at]); });
    const auto actual = generated<int>(exact.size(), [&](auto at) { return exact[at % 40 * 40 + at / 40]; });
    EXPECT_THAT(summariesOf(actual, nearest, {40, 40}), ElementsAre("transposed", "rounded toward zero"));
}

TEST(Overlap, ShiftedAndScaled) {
    const auto expected = randomValues<float>(-1, 1);
    const auto actual = generated<float>(expected.size(), [&](auto at) { return at == 0 ? 0 : 3 * expected[at - 1]; });
    EXPECT_THAT(summariesOf(actual, expected), ElementsAre("shifted by (1, 0)", "scaled by 3"));
}

TEST(Overlap, NegatedWithAWrongBorder) {
    const auto expected = randomValues<int>(1, 100000);
    const auto actual =
        picture<int>([&](auto x, auto y) { return x == 0 ? expected[y] + 7 : -expected[y * width + x]; });
    EXPECT_THAT(summariesOf(actual, expected), ElementsAre("negated", "confined to the border"));
}

TEST(Overlap, TwoFaultsSideBySideShareTheMismatches) {
    const auto expected = randomValues<int>(300, 100000);
    const auto explanations =
        explained(compared(picture<int>([&](auto x, auto y) {
                               return x % 4 == 0 ? expected[y * width + x] % 256 : -expected[y * width + x];
                           }),
                           expected));
    ASSERT_EQ(explanations.size(), 2U);
    EXPECT_EQ(explanations[0].id, "negated");
    EXPECT_DOUBLE_EQ(explanations[0].share, 0.75);
    EXPECT_EQ(explanations[1].id, "wrapped");
    EXPECT_DOUBLE_EQ(explanations[1].share, 0.25);
}

TEST(Overlap, SharesOfALargeOutputAreExact) {
    const auto expected = randomValues<float>(1, 2, 512 * 512);
    const auto explanations = explained(
        compared(generated<float>(expected.size(), [&](auto at) { return at % 5 == 0 ? NAN : -expected[at]; }),
                 expected, {512, 512}));
    ASSERT_EQ(explanations.size(), 2U);
    EXPECT_DOUBLE_EQ(explanations[0].share, 209715.0 / 262144);
    EXPECT_DOUBLE_EQ(explanations[1].share, 52429.0 / 262144);
}

}  // namespace
}  // namespace clcheck::test
