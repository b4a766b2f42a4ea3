#include "diagnose/compare/comparison.hpp"

#include <gmock/gmock.h>

#include <clcheck/types.hpp>
#include <cmath>
#include <limits>

#include "arrays.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename T>
bool matches(std::string_view type, T actual, T expected, const Tolerance& tolerance = {}) {
    OutputComparison output{"out", arrayOf<T>(type, {1}, {actual}), arrayOf<T>(type, {1}, {expected})};
    return !compareOutput(output, tolerance);
}

TEST(Comparison, IntegersAreExactUnlessToldOtherwise) {
    constexpr auto largest = std::numeric_limits<std::int64_t>::max();
    EXPECT_TRUE(matches("long", largest, largest));
    EXPECT_FALSE(matches("long", largest, largest - 1));
    EXPECT_FALSE(matches("long", largest, -largest - 1, {.absolute = 1}));
    EXPECT_TRUE(matches("int", 7, 8, {.absolute = 1}));
    EXPECT_FALSE(matches("int", 7, 9, {.absolute = 1}));
}

TEST(Comparison, AnyGivenLimitPassesAndReplacesTheDefault) {
    const float next = std::nextafter(1.0F, 2.0F);
    EXPECT_TRUE(matches("float", next, 1.0F, {.ulp = 1}));
    EXPECT_FALSE(matches("float", std::nextafter(next, 2.0F), 1.0F, {.ulp = 1}));
    EXPECT_FALSE(matches("float", next, 1.0F, {.ulp = 0}));
    EXPECT_TRUE(matches("float", 101.0F, 100.0F, {.absolute = 0.5, .relative = 0.02}));
    EXPECT_FALSE(matches("float", 103.0F, 100.0F, {.absolute = 0.5, .relative = 0.02}));
}

TEST(Comparison, UlpsAreCountedAcrossZeroAndInTheValuesOwnType) {
    constexpr float tiniest = std::numeric_limits<float>::denorm_min();
    EXPECT_TRUE(matches("float", tiniest, -tiniest, {.ulp = 2}));
    EXPECT_FALSE(matches("float", tiniest, -tiniest, {.ulp = 1}));
    EXPECT_TRUE(matches("half", Half::fromBits(0x3c02), Half(1), {.ulp = 2}));
    EXPECT_FALSE(matches("half", Half::fromBits(0x3c03), Half(1), {.ulp = 2}));
}

TEST(Comparison, NanAndInfinityMatchOnlyThemselves) {
    const Tolerance loose{.absolute = 1e38, .relative = 1, .ulp = 1000};
    EXPECT_TRUE(matches("float", NAN, -NAN));
    EXPECT_TRUE(matches("float", 0.0F, -0.0F, {.ulp = 0}));
    EXPECT_FALSE(matches("float", NAN, 1.0F, loose));
    EXPECT_FALSE(matches("float", INFINITY, -INFINITY, loose));
    EXPECT_FALSE(matches("float", std::numeric_limits<float>::max(), INFINITY, loose));
}

TEST(Comparison, TheDefaultFollowsTheTypeAndTheSizeOfTheData) {
    EXPECT_TRUE(matches("float", 1000.005F, 1000.0F));
    EXPECT_FALSE(matches("float", 1000.05F, 1000.0F));
    EXPECT_FALSE(matches("double", 1000.005, 1000.0));
    EXPECT_FALSE(matches("float", 2e-9F, 1e-9F));
    OutputComparison cancelled{"out", arrayOf<float>("float", {3}, {2, 3, 1e-6F}),
                               arrayOf<float>("float", {3}, {2, 3, 0})};
    EXPECT_FALSE(compareOutput(cancelled, {}));
    EXPECT_EQ(cancelled.tolerance, "relative 1e-05 or absolute 1e-05");
}

TEST(Comparison, TheFindingGivesShareWorstAndFirstValues) {
    OutputComparison output{"sums", arrayOf<int>("int", {2, 3}, {1, 0, 0, 0, 5, 6000}),
                            arrayOf<int>("int", {2, 3}, {1, 2, 3, 4, 5, 6})};
    const auto finding = compareOutput(output, {});
    ASSERT_TRUE(finding);
    EXPECT_EQ(finding->message, "4 of 6 elements of `sums` (66.7%) differ from the expected output");
    EXPECT_EQ(finding->notes.at(0).message, "worst: sums[1, 2] is 6,000, expected 6: off by 5,994; limit: exact");
    EXPECT_EQ(finding->notes.at(1).message,
              "first: [0, 1] is 0, expected 2; [0, 2] is 0, expected 3; [1, 0] is 0, expected 4");
    EXPECT_THAT(output.wrong, ElementsAre(0, 1, 1, 1, 0, 1));
}

TEST(Comparison, OneWrongElementAtTheEndOfManyIsFound) {
    std::vector<int> values(100'001);
    OutputComparison output{.name = "out", .expected = arrayOf("int", {values.size()}, values)};
    values.back() = 1;
    output.actual = arrayOf("int", {values.size()}, values);
    EXPECT_THAT(compareOutput(output, {}).value().message, HasSubstr("1 of 100,001 elements of `out` (under 0.1%)"));
}

TEST(Comparison, LanesAreNamedAndTheFourthOfThreeIsPadding) {
    OutputComparison output{"out", arrayOf<int>("int3", {2}, {1, 2, 3, 9, 4, 0, 0, 9}),
                            arrayOf<int>("int3", {2}, {1, 2, 3, 0, 4, 5, 6, 0})};
    EXPECT_THAT(compareOutput(output, {}).value().notes.at(0).message, HasSubstr("out[1].z is 0, expected 6"));
    EXPECT_EQ(output.mismatches, 1);
}

TEST(Comparison, ThePaddingOfRowsIsLeftOut) {
    OutputComparison output{"out", arrayOf<int>("int", {2, 3}, {1, 2, 9, 3, 0, 9}),
                            arrayOf<int>("int", {2, 3}, {1, 2, 0, 3, 4, 0})};
    EXPECT_THAT(compareOutput(output, {}, {.rowLength = 2}).value().message, HasSubstr("1 of 4 elements"));
}

TEST(Comparison, StructsAreComparedByMemberWithTheToleranceOnTheirFloats) {
    OutputComparison output{"out", arrayOf<Particle>("uchar", {2, 8}, {{1.5F, 1, 9}, {2, 3, 9}}),
                            arrayOf<Particle>("uchar", {2, 8}, {{1, 1, 0}, {2, 2, 0}})};
    const auto finding = compareOutput(output, {.absolute = 1}, particleLayout()).value();
    EXPECT_THAT(finding.message, HasSubstr("1 of 2 elements"));
    EXPECT_THAT(finding.notes.at(0).message, HasSubstr("out[1].id is 3, expected 2"));
}

}  // namespace
}  // namespace clcheck
