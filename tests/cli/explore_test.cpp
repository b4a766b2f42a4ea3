#include "project.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using InitAndExplore = Project;

TEST_F(InitAndExplore, FromAKernelToASmallSavedFailure) {
    write("copy.cl", R"(__kernel void copy(__global const float* src, __global float* dst, int count) {
    int i = get_global_id(0);
    if (i < count) dst[i] = src[count > 300 ? i + 1 : i];
})");
    ASSERT_EQ(shell("clcheck init copy.cl").status, 0);
    EXPECT_THAT(kindsIn(run("copy.toml", 0).at(0)), testing::IsEmpty());

    const ProcessResult search = shell("clcheck explore copy.toml --budget 300 --save found/small.toml");
    EXPECT_EQ(search.status, 1) << search.errors;
    EXPECT_THAT(search.output, HasSubstr("  clcheck run copy.toml --set count=301\n"));
    EXPECT_THAT(kindsIn(run("copy.toml --set count=301", 1).at(0)), testing::ElementsAre("out-of-bounds"));
    EXPECT_THAT(run("found", 1).at(0).inputs, HasSubstr("count = 301"));
    EXPECT_EQ(shell("clcheck explore copy.toml --save copy.toml").status, 2);
}

TEST_F(InitAndExplore, ASavedFailureFindsItsHeadersBehindASpace) {
    write("my kernels/headers/step.h", "#define STEP (count > 300)\n");
    write("my kernels/copy.cl", R"(#include <step.h>
kernel void copy(global const float* src, global float* dst, int count) {
    int i = get_global_id(0);
    if (i < count) dst[i] = src[i + STEP];
})");
    ASSERT_EQ(shell("cd 'my kernels' && clcheck init copy.cl --options '-I headers'").status, 0);
    // The size of `src` is a blind guess, so its overrun is a warning.
    EXPECT_THAT(shell("clcheck explore 'my kernels/copy.toml' --budget 300 --trials 60").output,
                HasSubstr("an input gave the warning `out-of-bounds`"));
    EXPECT_EQ(shell("clcheck explore 'my kernels/copy.toml' --budget 300 --strict --save found/small.toml").status, 1);
    EXPECT_THAT(kindsIn(run("found --strict", 1).at(0)), testing::ElementsAre("out-of-bounds"));
}

TEST_F(InitAndExplore, TheSkeletonsCompileAndACorrectKernelStaysClean) {
    ASSERT_EQ(shell("clcheck init scale.cl --output cases").status, 0);
    ASSERT_EQ(shell("sed -i 's/^# reference/reference/' cases/scale.toml && "
                    "sed -i 's|// dst.i. = ...;|dst[i] = src[i] * factor;|' cases/scale_reference.cpp")
                  .status,
              0);
    const ProcessResult search = shell("clcheck explore cases --trials 8 --budget 300");
    EXPECT_EQ(search.status, 0) << search.output << search.errors;
    EXPECT_THAT(search.output, HasSubstr("no failure in 9 inputs"));
}

TEST_F(InitAndExplore, InitOverwritesNothing) {
    write("scale_reference.cpp", "mine");
    ASSERT_EQ(shell("clcheck init scale.cl").status, 0);
    EXPECT_EQ(read("scale_reference.cpp"), "mine");
    write("scale.toml", "mine too");
    EXPECT_EQ(shell("clcheck init scale.cl").status, 2);
    EXPECT_EQ(read("scale.toml"), "mine too");
}

}  // namespace
}  // namespace clcheck
