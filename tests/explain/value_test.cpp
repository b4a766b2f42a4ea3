#include "pictures.hpp"

namespace clcheck::test {
namespace {

TEST(Wrapped, FiresWhenHighBitsAreLost) {
    const auto sums = randomValues<int>(0, 765);
    EXPECT_THAT(summariesOf(mapped(sums, [](int sum) { return sum % 256; }), sums), ElementsAre("right modulo 256"));
    const auto products = randomValues<std::int64_t>(0, 0x1p60);
    const auto narrow = mapped(products, [](std::int64_t product) { return static_cast<std::int32_t>(product); });
    EXPECT_THAT(summariesOf(narrow, products), ElementsAre("right modulo 2^32"));
}

TEST(Wrapped, FiresWhereTheReferenceSaturates) {
    const auto sums = randomValues<int>(-200, 500);
    const auto wrapped = generated<std::uint8_t>(sums.size(), [&](auto at) { return sums[at]; });
    const auto saturated = generated<std::uint8_t>(sums.size(), [&](auto at) { return std::clamp(sums[at], 0, 255); });
    EXPECT_THAT(summariesOf(wrapped, saturated), ElementsAre("right modulo 256"));
}

TEST(Wrapped, IsSilentOnOtherFaultsInASaturatedImage) {
    const auto expected =
        mapped(randomValues<std::uint8_t>(0, 255), [](int value) { return std::min(3 * value, 255); });
    EXPECT_THAT(summariesOf(randomValues<std::uint8_t>(0, 255, width * height, 2), expected), IsEmpty());
    const auto clampedLow = mapped(expected, [](int value) { return std::min(value, 127); });
    EXPECT_THAT(summariesOf(clampedLow, expected), Not(Contains(HasSubstr("modulo"))));
}

TEST(OtherType, FiresOnIntegerBitsInAFloat) {
    const auto expected = mapped(randomValues<float>(-9000, 9000), [](float value) { return std::round(value); });
    const auto actual = mapped(expected, [](float value) { return std::bit_cast<float>(static_cast<int>(value)); });
    EXPECT_THAT(summariesOf(actual, expected), ElementsAre("int bits read as float"));
}

TEST(OtherType, FiresOnFloatBitsInAnIntegerAndOnAnotherWidth) {
    const auto expected = randomValues<int>(1, 255);
    const auto floats = mapped(expected, [](int value) { return std::bit_cast<int>(static_cast<float>(value)); });
    EXPECT_THAT(summariesOf(floats, expected), ElementsAre("float bits read as int"));
    std::vector<int> packed(expected.size());
    std::copy(expected.begin(), expected.end(), reinterpret_cast<std::uint8_t*>(packed.data()));
    EXPECT_THAT(summariesOf(packed, expected), Contains("uchar bits read as int"));
}

TEST(OtherType, IsSilentOnUnrelatedIntegerBits) {
    const auto expected = mapped(randomValues<float>(1, 9000), [](float value) { return std::round(value); });
    const auto others = randomValues<int>(1, 9000, width * height, 2);
    EXPECT_THAT(summariesOf(generated<float>(others.size(), [&](auto at) { return std::bit_cast<float>(others[at]); }),
                            expected),
                IsEmpty());
}

TEST(OtherSign, FiresOnBytesReadAsChar) {
    const auto bytes = randomValues<int>(0, 255);
    EXPECT_THAT(summariesOf(mapped(bytes, [](int byte) { return byte > 127 ? byte - 256 : byte; }), bytes),
                ElementsAre("read with the other sign"));
}

TEST(OtherSign, IsSilentWhenLargeValuesAreNegated) {
    const auto bytes = randomValues<int>(0, 255);
    EXPECT_THAT(summariesOf(mapped(bytes, [](int byte) { return byte > 127 ? -byte : byte; }), bytes),
                ElementsAre("negated"));
}

TEST(Negated, FiresOnFloatsAndOnAHandfulOfIntegers) {
    const auto expected = randomValues<float>(-1, 1);
    EXPECT_THAT(summariesOf(mapped(expected, std::negate<>()), expected), ElementsAre("negated"));
    EXPECT_THAT(summariesOf<int>({-3, 5, -7, -9}, {3, -5, 7, 9}, {4}), ElementsAre("negated"));
}

TEST(Negated, IsSilentWhenOnlyTheSignIsOpposite) {
    EXPECT_THAT(summariesOf(randomValues<int>(-500, -1, width * height, 2), randomValues<int>(1, 500)), IsEmpty());
}

TEST(Scaled, FiresWithTheFactor) {
    const auto floats = randomValues<float>(-1, 1);
    EXPECT_THAT(summariesOf(mapped(floats, [](float value) { return 2.5F * value; }), floats),
                ElementsAre("scaled by 2.5"));
    const auto integers = randomValues<int>(0, 2000);
    EXPECT_THAT(summariesOf(mapped(integers, [](int value) { return value / 9; }), integers),
                ElementsAre("scaled by 0.1111 (1/9)"));
}

TEST(Scaled, IsSilentOnACurve) {
    const auto expected = randomValues<float>(0, 1);
    EXPECT_THAT(summariesOf(mapped(expected, [](float value) { return value * value; }), expected), IsEmpty());
}

TEST(Offset, FiresWhenAllAreOffByOne) {
    const auto expected = randomValues<int>(1, 2000);
    EXPECT_THAT(summariesOf(mapped(expected, [](int value) { return value - 1; }), expected),
                ElementsAre("offset by -1"));
}

TEST(Offset, IsSilentWhenTheDifferenceVaries) {
    const auto expected = randomValues<int>(1, 2000);
    EXPECT_THAT(summariesOf(mapped(expected, [](int value) { return value + 5 + value % 3; }), expected), IsEmpty());
}

TEST(Rounded, FiresEitherWay) {
    const auto exact = randomValues<float>(-500, 500);
    const auto nearest = generated<int>(exact.size(), [&](auto at) { return std::lround(exact[at]); });
    const auto cutOff = generated<int>(exact.size(), [&](auto at) { return exact[at]; });
    EXPECT_THAT(summariesOf(cutOff, nearest), ElementsAre("rounded toward zero"));
    EXPECT_THAT(summariesOf(nearest, cutOff), ElementsAre("rounded away from zero"));
    EXPECT_THAT(summariesOf(mapped(exact, [](float value) { return std::trunc(value); }), exact),
                ElementsAre("rounded toward zero"));
}

TEST(Rounded, IsSilentOnErrorsOfOneInBothDirections) {
    const auto expected = randomValues<int>(10, 500);
    const auto noise = randomValues<int>(-1, 1, expected.size(), 2);
    EXPECT_THAT(
        summariesOf(generated<int>(expected.size(), [&](auto at) { return expected[at] + noise[at]; }), expected),
        IsEmpty());
}

TEST(Unclamped, FiresWhenValuesPassTheLimit) {
    const auto raw = randomValues<float>(-0.5, 1.5);
    EXPECT_THAT(summariesOf(raw, mapped(raw, [](float value) { return std::clamp(value, 0.0F, 1.0F); })),
                ElementsAre("not clamped"));
}

TEST(Unclamped, IsSilentWhenAllValuesAreTooLarge) {
    const auto expected = mapped(randomValues<float>(0, 1.5), [](float value) { return std::min(value, 1.0F); });
    EXPECT_THAT(summariesOf(randomValues<float>(2, 3, width * height, 2), expected), IsEmpty());
}

TEST(Constant, FiresOnZeroAndOnOtherValues) {
    const auto expected = randomValues<std::uint8_t>(0, 255);
    EXPECT_THAT(summariesOf(std::vector<std::uint8_t>(expected.size(), 0), expected), ElementsAre("all zero"));
    EXPECT_THAT(summariesOf(std::vector<std::uint8_t>(expected.size(), 255), expected), ElementsAre("all 255"));
    EXPECT_THAT(summariesOf(mapped(expected, [](int value) { return value % 3 == 0 ? 0 : value; }), expected),
                ElementsAre("stuck at zero"));
}

TEST(Constant, IsSilentOnAnUnrelatedMask) {
    EXPECT_THAT(summariesOf(randomValues<std::uint8_t>(0, 1, width * height, 2), randomValues<std::uint8_t>(0, 1)),
                IsEmpty());
}

TEST(NeverWritten, FiresOnlyOnUnwrittenElementsThatAreWrong) {
    const auto expected = randomValues<int>(1, 2000);
    OutputComparison output =
        compared(picture<int>([&](auto x, auto y) { return x % 2 == 0 ? expected[y * width + x] : 0; }), expected);
    output.unwritten = output.wrong;
    EXPECT_THAT(summariesOf(output), ElementsAre("never written"));
    output.unwritten = mapped(output.wrong, std::logical_not<>());
    EXPECT_THAT(summariesOf(output), Not(Contains("never written")));
}

TEST(NotFinite, FiresOnNanAndInfinity) {
    const auto expected = randomValues<float>(-1, 1);
    EXPECT_THAT(summariesOf(mapped(expected, [](float value) { return value < 0 ? NAN : value; }), expected),
                ElementsAre("NaN"));
    EXPECT_THAT(summariesOf(mapped(expected, [](float value) { return value > 0.9F ? INFINITY : value; }), expected),
                ElementsAre("infinite"));
}

TEST(NotFinite, IsSilentOnANanThatIsExpected) {
    auto expected = randomValues<float>(-1, 1);
    auto actual = randomValues<float>(-1, 1, expected.size(), 2);
    expected[100] = actual[100] = NAN;
    EXPECT_THAT(summariesOf(actual, expected), IsEmpty());
}

TEST(FloatNoise, GivesAToleranceThatPasses) {
    const auto expected = randomValues<float>(1, 2);
    const auto steps = randomValues<int>(-9, 9, expected.size(), 2);
    const auto actual = generated<float>(expected.size(), [&](auto at) { return expected[at] + 0x1p-23F * steps[at]; });
    OutputComparison output = compared(actual, expected, {height, width}, 1, {.ulp = 4});
    const auto explanations = explained(output);
    ASSERT_EQ(explanations.size(), 1U);
    EXPECT_EQ(explanations[0].id, "float-noise");
    EXPECT_THAT(explanations[0].message, HasSubstr("ulp = 9 "));
    EXPECT_FALSE(compareOutput(output, {.ulp = 9}));
}

TEST(FloatNoise, AdvisesAnAbsoluteLimitNearZero) {
    const auto expected = randomValues<float>(-1, 1);
    const auto noise = randomValues<float>(-4e-5, 4e-5, expected.size(), 2);
    const auto explanations = explained(
        compared(generated<float>(expected.size(), [&](auto at) { return expected[at] + noise[at]; }), expected));
    ASSERT_EQ(explanations.size(), 1U);
    EXPECT_THAT(explanations[0].message, HasSubstr("abs = 5e-05"));
}

TEST(FloatNoise, IsSilentOnLargeErrors) {
    const auto expected = randomValues<float>(1, 2);
    const auto noise = randomValues<float>(-0.05, 0.05, expected.size(), 2);
    EXPECT_THAT(
        summariesOf(generated<float>(expected.size(), [&](auto at) { return expected[at] + noise[at]; }), expected),
        IsEmpty());
}

}  // namespace
}  // namespace clcheck::test
