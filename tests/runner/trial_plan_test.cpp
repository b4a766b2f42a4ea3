#include "tools/explore/trial_plan.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/support/files.hpp"

namespace clcheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class TrialPlans : public testing::Test {
protected:
    std::vector<Overrides> planFor(const std::string& text, std::uint64_t seed = 1) {
        writeFileAtomically(folder_.path() / "k.cl", "");
        const CaseFile file(folder_.path() / "t.toml", "source = 'k.cl'\n" + text);
        return planTrials(SearchSpace(file, file.variants()[0], {}), seed, 200);
    }

    static std::set<std::int64_t> valuesTried(const std::vector<Overrides>& plan, const std::string& name) {
        std::set<std::int64_t> values;
        for (const auto& trial : plan) {
            if (trial.params.contains(name)) {
                values.insert(std::stoll(trial.params.at(name)));
            }
        }
        return values;
    }

private:
    TemporaryDirectory folder_;
};

TEST_F(TrialPlans, SizesAndStatedParamsAreSearchedAndOthersStay) {
    const auto plan = planFor(R"(global = 'round_up(n, 16)'
local = 16
params = { n = 64, radius = 2, mode = { value = 0, choices = [0, -1, 5] }, rows = { value = 8, range = [8, 20], multiple_of = 4 } }
args = { a = { shape = ['rows', 'n'] } })");
    EXPECT_THAT(valuesTried(plan, "n"), testing::IsSupersetOf({1, 7, 15, 17, 63, 65, 257}));
    EXPECT_THAT(valuesTried(plan, "rows"), ElementsAre(12, 16, 20));
    EXPECT_THAT(valuesTried(plan, "mode"), ElementsAre(-1, 5));
    EXPECT_THAT(valuesTried(plan, "radius"), IsEmpty());
    EXPECT_THAT(plan, Contains(testing::Field(&Overrides::edges, true)));
    EXPECT_THAT(plan, testing::Each(testing::Field(&Overrides::local, IsEmpty())));
}

TEST_F(TrialPlans, GroupsAlwaysDivideTheLaunch) {
    for (const std::int64_t size : valuesTried(planFor("global = 'n'\nlocal = 16\nparams = { n = 64 }"), "n")) {
        EXPECT_EQ(size % 16, 0);
    }
    std::set<std::size_t> groups;
    for (const auto& trial : planFor("global = 12")) {
        groups.insert(trial.local.at(0));
    }
    EXPECT_THAT(groups, ElementsAre(1, 2, 3, 4, 6, 12));
}

TEST_F(TrialPlans, ASizeThatSpeltOutDataDependsOnStays) {
    const auto plan = planFor(
        "global = 'n'\nparams = { n = 2 }\n[args]\na = { values = [1, 2] }\nb = { shape = 'n', role = 'out', expected "
        "= [1, 2] }");
    EXPECT_THAT(valuesTried(plan, "n"), IsEmpty());
    EXPECT_THAT(
        plan, testing::AllOf(testing::Not(IsEmpty()), testing::Each(testing::Field(&Overrides::ignoreExpected, true))));
}

TEST_F(TrialPlans, TightConstraintsAreMet) {
    const auto plan = planFor(R"(global = 'n'
constraints = ['n % 97 == 13 && twice < n', 'k == 1 || (n - 13) / 97 == k']
params = { n = 110, k = 1, twice = '2 * k' }
args = { a = { shape = ['k', 'n'] } })");
    const auto sizes = valuesTried(plan, "n");
    EXPECT_GE(sizes.size(), 5);
    EXPECT_THAT(sizes, testing::Each(testing::Truly([](std::int64_t n) { return n % 97 == 13; })));
    EXPECT_THAT(valuesTried(plan, "k"), testing::Not(IsEmpty()));
}

TEST_F(TrialPlans, OneSeedGivesOnePlan) {
    const auto lastOptions = [&](std::uint64_t seed) {
        return planFor("global = 'n'\nparams = { n = 64 }\nargs = { a = { shape = 'n' } }", seed).back().asOptions();
    };
    EXPECT_EQ(lastOptions(1), lastOptions(1));
    EXPECT_NE(lastOptions(1), lastOptions(2));
}

}  // namespace
}  // namespace clcheck
