#include "reports/coverage.hpp"

#include "tests/trace/traced_project.hpp"

namespace clcheck {
namespace {

class Coverage : public TracedProject {
protected:
    Coverage() {
        write("modes.cl", R"(__kernel void modes(__global int* dst, int mode, int step) {
    int i = get_global_id(0);
    if (i >= 6)
        return;
    dst[i] = i;
    if (mode == 7) {
        dst[i] = 1;
        if (step == 5)
            dst[i + 8] = 2;
    }
}
__kernel void unused(__global int* dst) {
    dst[0] = 0;
})");
        write("case.toml", R"(source = "modes.cl"
kernel = "modes"
global = [8]
local = [4]
[params]
mode = { value = 0, choices = [0, 7, 1, 2, 3, 4, 5, 6] }
step = { value = 0, choices = [0, 1, 2, 5, 3, 4, 6, 7] }
[args]
dst = { shape = 6, role = "out" }
mode = "mode"
step = "step"
[[launches]]
[[launches]]
)");
    }
};

TEST_F(Coverage, APassSaysWhichLinesNeverRan) {
    const ProcessResult result = shell(std::string("clcheck run case.toml") + onTestDevice);
    EXPECT_THAT(result.output, testing::ContainsRegex("no fault found.* 3 lines never ran\n"));
    EXPECT_THAT(result.output, testing::HasSubstr("never ran, and so not checked: modes.cl:7-9\n"));
}

TEST_F(Coverage, CountsLinesAndBranchesOfAllLaunches) {
    ASSERT_EQ(shell(std::string("clcheck run case.toml --coverage lines.info") + onTestDevice).status, 0);
    EXPECT_THAT(read("lines.info"), testing::StartsWith("TN:\nSF:/"));
    EXPECT_THAT(read("lines.info"),
                testing::EndsWith("/my project/modes.cl\nBRDA:3,0,0,4\nBRDA:3,0,1,12\nBRDA:6,0,0,0\nBRDA:6,0,1,12\n"
                                  "BRDA:8,0,0,-\nBRDA:8,0,1,-\nBRF:6\nBRH:3\nDA:2,16\nDA:3,16\nDA:4,4\nDA:5,12\n"
                                  "DA:6,12\nDA:7,0\nDA:8,0\nDA:9,0\nDA:13,0\nLF:9\nLH:5\nend_of_record\n"));
}

TEST_F(Coverage, ExploreVariesAnInputThatReachesNewLines) {
    const ProcessResult found = shell("clcheck explore case.toml --trials 12");
    EXPECT_EQ(found.status, 1) << found.output;
    EXPECT_THAT(found.output, testing::HasSubstr("--set mode=7 --set step=5"));
    EXPECT_THAT(shell("clcheck explore case.toml --set step=0 --trials 3").output,
                testing::HasSubstr("1 line never ran on any input: modes.cl:9\n"));
}

TEST(CoverageReport, LcovGetsNoBranchesForALineThatRanWithoutReachingOne) {
    std::vector<RunResult> runs(1);
    runs[0].coverage = {{"a.cl", 1, 8, {0, 0}}, {"a.cl", 2, 8, {8, 0, 0, 0}}, {"a.cl", 3, 0, {0, 0}}};
    EXPECT_THAT(resultsToLcov(runs),
                testing::EndsWith("a.cl\nBRDA:2,0,0,8\nBRDA:2,0,1,0\nBRDA:2,1,0,-\nBRDA:2,1,1,-\nBRDA:3,0,0,-\n"
                                  "BRDA:3,0,1,-\nBRF:6\nBRH:1\nDA:1,8\nDA:2,8\nDA:3,0\nLF:3\nLH:2\nend_of_record\n"));
}

TEST(CoverageReport, JudgesOnlyLinesThatNoLaunchCanHaveRun) {
    std::vector<RunResult> kernels(2);
    kernels[0].coverage = {{"a.cl", 1, 0}, {"a.cl", 2, 0}, {"a.cl", 4, 0}, {"b.h", 5, 0}, {"b.h", 9, 0}};
    kernels[1].coverage = {{"b.h", 8, 0}, {"b.h", 9, 1}};
    kernels[1].uncheckedLaunches = 1;
    forgetLinesRunElsewhere(kernels);
    EXPECT_EQ(listLines(linesNeverRun(kernels[0]), kernels[0]), "a.cl:1-2, 4; b.h:5");
    EXPECT_THAT(linesNeverRun(kernels[1]), testing::IsEmpty());
}

}  // namespace
}  // namespace clcheck
