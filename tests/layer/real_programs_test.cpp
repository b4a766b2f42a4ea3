#include <algorithm>

#include "exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Exec, PyopenclIsCheckedOnItsSecondRunToo) {
    CLCHECK_TEST_USES_DEFAULT_DEVICE();
    for (int run = 0; run < 2; ++run) {
        const ExecResult result =
            clcheck("exec", {"--", "/usr/bin/python3", CLCHECK_SOURCE_DIR "/tests/layer/pyopencl_program.py"},
                    {"env", "PROGRAM_CACHE=" + path("binaries"), "XDG_CACHE_HOME=" + path("cache")});
        EXPECT_EQ(result.status, 1) << result.errors;
        EXPECT_EQ(result.output, "499500\n1998\n");
        EXPECT_THAT(result.findings(), ElementsAre("error out-of-bounds:11 x24")) << result.errors;
        EXPECT_THAT(result.lastLine(), HasSubstr("; 0 kernels and 0 launches not checked"));
        EXPECT_FALSE(std::filesystem::is_empty(path("binaries")));
    }
}

TEST_F(Exec, ClblastPassesItsOwnTest) {
    CLCHECK_TEST_USES_DEFAULT_DEVICE();
    const ExecResult result = clcheck("exec", {"--", "clblast_test_xaxpy", "-q"});
    EXPECT_EQ(result.status, 0) << result.output << result.errors;
    EXPECT_THAT(result.findings(), testing::IsEmpty());
    EXPECT_THAT(result.lastLine(), HasSubstr("; 0 kernels and 0 launches not checked"));
    EXPECT_NE(std::ranges::count(result.runs, "Xaxpy", &RunResult::caseName), 0);
}

}  // namespace
}  // namespace clcheck
