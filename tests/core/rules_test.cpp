#include <gmock/gmock.h>

#include "core/results/check_set.hpp"
#include "core/support/error.hpp"

namespace clcheck {
namespace {

TEST(Rules, EveryIdLeadsBackToItsRule) {
    for (const RuleInfo& info : ruleTable) {
        EXPECT_EQ(parseRule(idOf(info.rule)), info.rule) << idOf(info.rule);
        EXPECT_THAT(std::string(info.summary), testing::EndsWith("."));
    }
    EXPECT_EQ(idOf(Rule::ShiftCount), "suspicious/shift-count");
}

TEST(Rules, EveryKindHasOne) {
    for (const std::string_view name : kindNames) {
        EXPECT_FALSE(rulesOf(*parseKind(name)).empty()) << name;
    }
}

TEST(Selector, AKindTakesAllItsRulesAndARuleOnlyItself) {
    const Finding shift = findingOf(Rule::ShiftCount, {}, "");
    EXPECT_TRUE(parseSelector("suspicious")->matches(shift));
    EXPECT_TRUE(parseSelector("suspicious/shift-count")->matches(shift));
    EXPECT_FALSE(parseSelector("suspicious/new-nan")->matches(shift));
    EXPECT_FALSE(parseSelector("race/shift-count"));
}

TEST(Checks, OneRuleCanBeLeftOutOfAKind) {
    const CheckSet checks = parseChecks("-suspicious/new-nan,-race");
    EXPECT_TRUE(checks.has(Kind::Suspicious));
    EXPECT_TRUE(checks.has(Rule::ShiftCount));
    EXPECT_FALSE(checks.has(Rule::NewNan));
    EXPECT_EQ(formatChecks(checks), "-race,-suspicious/new-nan");
    EXPECT_EQ(parseChecks(formatChecks(checks)), checks);
    EXPECT_THROW(parseChecks("suspicious/nan"), Error);
}

}  // namespace
}  // namespace clcheck
