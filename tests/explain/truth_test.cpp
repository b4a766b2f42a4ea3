// What an explanation says must hold for the whole output, also where a sample or a loose fit would say otherwise.
#include "pictures.hpp"

namespace clcheck::test {
namespace {

constexpr std::size_t manyElements = 200000;

std::string wordsOf(const OutputComparison& output, const std::map<std::string, const Array*>& initial = {}) {
    RunResult run{.findings = {{.kind = Kind::Mismatch, .object = "out"}}, .outputs = {output}};
    explainOutputs(run.outputs, initial);
    linkExplanations(run);
    std::string words = run.findings.front().message;
    for (const Note& note : run.findings.front().notes) {
        words += "\n" + note.message;
    }
    return words;
}

template <typename T>
std::vector<T> spoiltFrom(std::vector<T> values, std::size_t start) {
    const auto others = randomValues<T>(200000, 900000, values.size(), 2);
    std::copy(others.begin() + start, others.end(), values.begin() + start);
    return values;
}

TEST(Truth, ADifferenceIsNotCalledAFactor) {
    for (const auto& [low, high] : {std::pair(3000, 3600), {17, 19}, {1, 100000}}) {
        const auto expected = randomValues<int>(low, high);
        EXPECT_THAT(summariesOf(mapped(expected, [](int value) { return value + 9; }), expected),
                    ElementsAre("offset by +9"));
    }
    const auto floats = randomValues<float>(1000, 1001);
    EXPECT_THAT(summariesOf(mapped(floats, [](float value) { return value + 30; }), floats),
                ElementsAre("offset by +30"));
}

TEST(Truth, ThePrintedFactorIsPreciseEnoughForEveryElement) {
    const auto expected = randomValues<int>(1, 1e8);
    const auto actual = mapped(expected, [](int value) { return value * 1.2345678; });
    EXPECT_THAT(wordsOf(compared(actual, expected)), HasSubstr("scaled by 1.2345678 (100% of"));
}

TEST(Truth, IntegersKeepAllTheirDigits) {
    const auto longs = randomValues<std::int64_t>(0x1p61, 0x1p62);
    EXPECT_THAT(summariesOf(mapped(longs, [](auto value) { return value + 123456789; }), longs),
                ElementsAre("offset by +123,456,789"));
    EXPECT_THAT(summariesOf(mapped(longs, [](auto value) { return value - 3; }), longs), ElementsAre("offset by -3"));
    const auto small = randomValues<std::int64_t>(1, 1000);
    EXPECT_THAT(summariesOf(mapped(small, [](auto value) { return value * 123456789; }), small),
                ElementsAre("scaled by 123,456,789"));
    const auto raw = randomValues<int>(-1e8, 2e8);
    EXPECT_THAT(wordsOf(compared(raw, mapped(raw, [](int value) { return std::clamp(value, 0, 123456789); }))),
                HasSubstr("within 0 to 123,456,789"));
}

TEST(Truth, ATailBesideAnotherFaultStartsWhereItDoes) {
    const auto expected = randomValues<int>(1, 100000, manyElements);
    const auto actual = spoiltFrom(mapped(expected, std::negate<>()), 190001);
    EXPECT_THAT(wordsOf(compared(actual, expected, {manyElements})),
                HasSubstr("only the tail (5% of the mismatches): the mismatches that nothing above explains keep to "
                          "the last 9,999 elements, from [190001] on"));
}

TEST(Truth, AnEarlyStopIsBlamedOnlyForElementsThatWereLeftAlone) {
    const auto expected = randomValues<int>(1, 100000);
    OutputComparison output = compared(spoiltFrom(expected, (height - 1) * width), expected);
    EXPECT_THAT(summariesOf(output), ElementsAre("last row only"));
    EXPECT_THAT(wordsOf(compared(spoiltFrom(expected, 1700), expected)),
                testing::AllOf(HasSubstr("only the tail"), Not(HasSubstr("stops"))));
    EXPECT_THAT(wordsOf(output, {{"out", &output.actual}}), HasSubstr("still hold their input, as when a launch"));
    output.unwritten = output.wrong;
    EXPECT_THAT(wordsOf(output), HasSubstr("nothing wrote them, as when a launch or a loop stops"));
}

TEST(Truth, ARegionIsNotNamedForAFewOfTheMismatchesInIt) {
    const auto expected = randomValues<int>(1, 100000);
    const auto actual = picture<int>(
        [&](auto x, auto y) { return y == 0 && x % 4 == 0 ? expected[x] + 7 + x : -expected[y * width + x]; });
    EXPECT_THAT(summariesOf(actual, expected), ElementsAre("negated"));
}

TEST(Truth, OneElementThatNoSampleHoldsStillCounts) {
    const auto expected = randomValues<float>(1, 2, manyElements);
    std::vector<float> actual(manyElements);
    actual[123456] = NAN;
    EXPECT_THAT(wordsOf(compared(actual, expected, {manyElements})),
                testing::AllOf(HasSubstr("NaN (under 1% of"), HasSubstr("stuck at zero (over 99% of")));
    actual = expected;
    const auto others = randomValues<float>(3, 9, manyElements, 2);
    for (std::size_t index = 0; index < manyElements; ++index) {
        actual[index] = index % 500 < 20 || index == 100250 ? others[index] : actual[index];
    }
    EXPECT_THAT(wordsOf(compared(actual, expected, {400, 500})),
                HasSubstr("all but 1 of the mismatches keep to 20 columns at the left"));
}

TEST(Truth, ValuesThatAreNotFiniteAreNamedBySide) {
    const auto worstOf = [](float actual, float expected) {
        OutputComparison output = compared<float>({actual}, {expected}, {1});
        return compareOutput(output, {})->notes.at(0).message;
    };
    EXPECT_THAT(worstOf(NAN, 0), HasSubstr("a NaN in place of a finite value"));
    EXPECT_THAT(worstOf(0, INFINITY), HasSubstr("a finite value in place of an infinity"));
    EXPECT_THAT(worstOf(-INFINITY, INFINITY), HasSubstr("an infinity of the other sign"));
}

TEST(Truth, UnwrittenElementsAreNotCountedAsWrongToo) {
    OutputComparison output = compared<int>({0, 0, 0, 9, 5}, {0, 2, 3, 4, 5}, {5});
    output.unwritten = {1, 1, 1, 0, 0};
    EXPECT_THAT(compareOutput(output, {})->message, HasSubstr("output (1 wrong, 2 never written)"));
}

}  // namespace
}  // namespace clcheck::test
