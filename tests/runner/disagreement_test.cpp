#include "engine/examine/disagreement.hpp"

#include <gmock/gmock.h>

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

/// For an output of one byte. An `expected` of 0 stands for none.
std::string verdictOn(int plain, int checked, int expected, bool dependsOnAtomicOrder = false) {
    const auto bytes = [](int value) {
        return std::vector<std::byte>(value == 0 ? 0 : 1, static_cast<std::byte>(value));
    };
    RecordedBuffer buffer{.name = "dst"};
    buffer.contents.shape = {1};
    OutputComparison output{.actual = buffer.arrayOf(bytes(plain)), .expected = buffer.arrayOf(bytes(expected))};
    output.mismatches = expected != 0 && plain != expected ? 1 : 0;
    return findDisagreement(buffer, output, bytes(checked), dependsOnAtomicOrder).value_or(Finding{}).message;
}

TEST(Disagreement, SaysWhichLaunchWasWrongAndBlamesNoDriver) {
    EXPECT_THAT(verdictOn(1, 2, 1), HasSubstr("the plain launch is right, and the checked one is wrong"));
    EXPECT_THAT(verdictOn(1, 2, 2), HasSubstr("the plain launch is wrong, and the checked one is right"));
    EXPECT_THAT(verdictOn(1, 2, 3), HasSubstr("both are wrong"));
    EXPECT_THAT(verdictOn(1, 2, 0), HasSubstr("nothing says which is right"));
    EXPECT_THAT(verdictOn(1, 2, 2), Not(HasSubstr("driver")));
}

TEST(Disagreement, IsSilentWhenTheyAgreeOrOrderMayExplainIt) {
    EXPECT_EQ(verdictOn(1, 1, 3), "");
    EXPECT_EQ(verdictOn(1, 2, 0, true), "");
}

}  // namespace
}  // namespace clcheck
