// Launches whose last groups are smaller than the others.

#include <gtest/gtest.h>

#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

class ShortGroups : public testing::Test {
protected:
    void SetUp() override {
        if (!deviceHas("short-groups")) {
            GTEST_SKIP() << "the device has only full groups";
        }
    }

    static std::vector<Finding> findingsOf(const std::string& body, const Range& range = flatRange(80, 64)) {
        TestKernel kernel(
            ProgramSource{{.path = "test.cl",
                           .text = "kernel void test(global int* out) { size_t g = get_global_id(0);\n" + body + "}",
                           .options = "-cl-std=CL3.0"}});
        return kernel.runChecked({kernel.buffer(std::vector<cl_int>(range.workItems()))}, range, screenedAndTuned)
            .findings;
    }

    static void expectOnly(Rule rule, const std::string& part, const std::vector<Finding>& findings) {
        ASSERT_EQ(findings.size(), 1U) << listed(findings);
        EXPECT_EQ(findings[0].rule, rule);
        EXPECT_NE(findings[0].message.find(part), std::string::npos) << findings[0].message;
    }
};

TEST_F(ShortGroups, ScreeningDoesNotTakeTheLocalSizeForFixed) {
    expectOnly(Rule::DivisionByZero, "", findingsOf("out[g] = 100 / (int)(get_local_size(0) / 32);"));
}

TEST_F(ShortGroups, AnIndexFromTheLocalSizeRaces) {
    expectOnly(Rule::RaceAcrossGroups, "element 16",
               findingsOf("out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = g;"));
}

TEST_F(ShortGroups, TheirWorkItemsHaveNumbersOfTheirOwn) {
    expectOnly(Rule::RaceAcrossGroups, "work-item 64", findingsOf("if (g == 64 || g == 17) out[0] = g;"));
}

TEST_F(ShortGroups, ABroadcastFromTheLastOfAFullGroupIsOutOfBounds) {
    expectOnly(Rule::MissingWorkItem, "work-item 63 of a group that has 16",
               findingsOf("out[g] = work_group_broadcast((int)g, get_enqueued_local_size(0) - 1);"));
}

TEST_F(ShortGroups, CorrectCodeInTwoDimensionsHasNoFinding) {
    const Range range{.dimensions = 2, .global = {9, 5, 1}, .local = {{8, 4, 1}}};
    EXPECT_EQ(listed(findingsOf("local int tile[32]; size_t l = get_local_linear_id(); tile[l] = g;"
                                "barrier(CLK_LOCAL_MEM_FENCE);"
                                "out[get_global_linear_id()] = tile[get_local_size(0) * get_local_size(1) - 1 - l];",
                                range)),
              "");
}

}  // namespace
}  // namespace clcheck::test
