#include "tools/run/verdict.hpp"

#include <gtest/gtest.h>

namespace clcheck {
namespace {

RunResult judged(std::vector<Finding> findings, std::vector<Expectation> expectations = {},
                 std::vector<Selector> allowed = {}, bool strict = false) {
    RunResult run;
    run.findings = std::move(findings);
    run.expectations = std::move(expectations);
    run.allowed = std::move(allowed);
    judge(run, strict);
    return run;
}

const Finding raceAtLine3{Kind::Race, Rule::RaceInGroup, Severity::Error, {"k.cl", 3}};
const Finding truncationWarning{Kind::Truncation, Rule::Narrowing, Severity::Warning, {"k.cl", 5}};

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

TEST(Verdict, ARuleIsMetOnlyByItsOwnFindings) {
    EXPECT_EQ(judged({raceAtLine3}, {{Rule::RaceInGroup, 3}}).verdict, Verdict::Pass);
    EXPECT_EQ(judged({raceAtLine3}, {{Rule::RaceAcrossGroups}}).reason,
              "found race; expected race/across-groups, but found none");
}

}  // namespace
}  // namespace clcheck
