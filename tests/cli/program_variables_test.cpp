#include "project.hpp"
#include "tests/device_features.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class VariablesOfACase : public Project {
protected:
    /// Launches `deposit` three times and then `balance`, which must give these four values.
    std::vector<RunResult> runBank(const std::string& source, const std::string& expected, int status) {
        write("bank.cl", source);
        write("bank.toml", R"(source = "bank.cl"
options = "-cl-std=CL3.0"
global = [4]
local = [2]
[args]
report = { shape = 4, role = "out", expected = )" +
                               expected + R"( }
[[launches]]
kernel = "deposit"
repeat = 3
[[launches]]
kernel = "balance")");
        return run("bank.toml", status);
    }
};

TEST_F(VariablesOfACase, OutlastLaunchesAndStartAnewInEachPass) {
    CLCHECK_TEST_NEEDS(test::hasProgramVariables());
    const auto runs = runBank(R"(global int accounts[4] = {10, 20, 30, 40};
global int* calls(void) { static int counts[4]; return counts + get_global_id(0); }
kernel void deposit(void) { accounts[get_global_id(0)] += ++*calls(); }
kernel void balance(global int* report) { report[get_global_id(0)] = accounts[get_global_id(0)]; })",
                              "[16, 26, 36, 46]", 0);
    EXPECT_THAT(kindsIn(runs.at(0)), IsEmpty());
    EXPECT_EQ(runs.at(0).checkedLaunches, 4U);
}

TEST_F(VariablesOfACase, HaveBoundsAndRaces) {
    CLCHECK_TEST_NEEDS(test::hasProgramVariables());
    const auto runs = runBank(R"(global int accounts[3];
kernel void deposit(void) { static int total; total += get_global_id(0); }
kernel void balance(global int* report) { global int* all = accounts; report[get_global_id(0)] = all[get_global_id(0)]; })",
                              "[0, 0, 0, 0]", 1);
    ASSERT_THAT(kindsIn(runs.at(0)), testing::IsSupersetOf({"race", "out-of-bounds"}));
    for (const Finding& finding : runs.at(0).findings) {
        EXPECT_THAT(finding.message, HasSubstr(finding.kind == Kind::Race ? "`total`" : "of `accounts`, which has 3"));
    }
}

TEST_F(VariablesOfACase, StayRightWhereTheyCannotBeShared) {
    CLCHECK_TEST_NEEDS(test::hasProgramVariables());
    const auto runs = runBank(R"(int count(int step) {
    typedef struct { int calls[4]; } Tally;
    static Tally tally;
    return tally.calls[get_global_id(0)] += step;
}
kernel void deposit(void) { count(2); }
kernel void balance(global int* report) { report[get_global_id(0)] = count(0); })",
                              "[6, 6, 6, 6]", 0);
    EXPECT_THAT(kindsIn(runs.at(0)), testing::Each("unchecked"));
    EXPECT_EQ(runs.at(0).uncheckedLaunches, 4U);
}

}  // namespace
}  // namespace clcheck
