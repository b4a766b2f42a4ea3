#include "engine/examine/disagreement.hpp"

#include <gmock/gmock.h>

#include "diagnose/compare/comparison.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

/// For an output of one byte. An `expected` of 0 stands for none.
std::string verdictOn(int plain, int checked, int expected, const Tolerance& tolerance = {}) {
    const auto bytes = [](int value) {
        return std::vector<std::byte>(value == 0 ? 0 : 1, static_cast<std::byte>(value));
    };
    RecordedBuffer buffer{.name = "dst", .tolerance = tolerance};
    buffer.contents.shape = {1};
    OutputComparison output{.actual = buffer.arrayOf(bytes(plain)), .expected = buffer.arrayOf(bytes(expected))};
    compareOutput(output, tolerance);
    return findDisagreement(buffer, output, bytes(checked)).value_or(Finding{}).message;
}

TEST(Disagreement, SaysWhichLaunchWasWrongAndBlamesNoDriver) {
    EXPECT_THAT(verdictOn(1, 2, 1), HasSubstr("the plain launch is right, and the checked one is wrong"));
    EXPECT_THAT(verdictOn(1, 2, 2), HasSubstr("the plain launch is wrong, and the checked one is right"));
    EXPECT_THAT(verdictOn(1, 2, 3), HasSubstr("both are wrong"));
    EXPECT_THAT(verdictOn(1, 2, 0), HasSubstr("nothing says which is right"));
    EXPECT_THAT(verdictOn(1, 2, 2), Not(HasSubstr("driver")));
}

TEST(Disagreement, IsSilentWhenBothAreRight) {
    EXPECT_EQ(verdictOn(1, 3, 2, {.absolute = 1}), "");
}

}  // namespace
}  // namespace clcheck
