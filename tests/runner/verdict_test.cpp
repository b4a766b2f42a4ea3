#include "runner/verdict.hpp"

#include <gtest/gtest.h>

namespace clcheck {
namespace {

RunResult judged(std::vector<Finding> findings, std::vector<Expectation> expectations = {},
                 std::vector<Kind> allowed = {}, bool strict = false) {
    RunResult run;
    run.findings = std::move(findings);
    run.expectations = std::move(expectations);
    run.allowed = std::move(allowed);
    judge(run, strict);
    return run;
}

const Finding raceAtLine3{Kind::Race, Severity::Error, {"k.cl", 3}};
const Finding truncationWarning{Kind::Truncation, Severity::Warning, {"k.cl", 5}};

TEST(Verdict, AnErrorFailsUnlessExpectedOrAllowed) {
    EXPECT_EQ(judged({raceAtLine3}).verdict, Verdict::Fail);
    EXPECT_EQ(judged({raceAtLine3, raceAtLine3}).reason, "found race");
    EXPECT_EQ(judged({raceAtLine3}, {{Kind::Race}}).verdict, Verdict::Pass);
    EXPECT_EQ(judged({raceAtLine3}, {}, {Kind::Race}).verdict, Verdict::Pass);
    EXPECT_EQ(judged({}, {}, {Kind::Race}).verdict, Verdict::Pass);
}

TEST(Verdict, AnExpectationNeedsItsLine) {
    EXPECT_TRUE(judged({raceAtLine3}, {{Kind::Race, 3}}).expectations[0].found);
    EXPECT_EQ(judged({raceAtLine3}, {{Kind::Race, 4}}).reason, "expected race at line 4, but found it at line 3");
    EXPECT_EQ(judged({}, {{Kind::Race}}).verdict, Verdict::Fail);
}

TEST(Verdict, AWarningMeetsAnExpectationAndFailsOnlyWhenStrict) {
    EXPECT_EQ(judged({truncationWarning}).verdict, Verdict::Pass);
    EXPECT_EQ(judged({truncationWarning}, {}, {}, true).verdict, Verdict::Fail);
    EXPECT_EQ(judged({truncationWarning}, {{Kind::Truncation, 5}}, {}, true).verdict, Verdict::Pass);
}

}  // namespace
}  // namespace clcheck
