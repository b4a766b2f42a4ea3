// NaNs and infinities that a program reads, whatever has become of the data that they were computed from.

#include <fmt/core.h>

#include "tests/exec/own_program.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class NonFiniteReads : public OwnProgram {
protected:
    /// The statements have the kernels, buffers `x` to `z` of N floats, and `out` on the host.
    ExecResult runFloats(const std::string& statements, std::size_t count = 4) {
        return runC(fmt::format("\n#define N {}\n", count) + R"(
            #define RUN(kernel, a, b) (clSetKernelArg(kernel, 0, sizeof a, &a), clSetKernelArg(kernel, 1, sizeof b, &b), \
                                       clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){N}, NULL, 0, NULL, NULL))
            #define READ(a, blocks) clEnqueueReadBuffer(queue, a, blocks, 0, sizeof out, out, 0, NULL, NULL)
            #define GIVE(a, second) (in[1] = second, clEnqueueWriteBuffer(queue, a, CL_TRUE, 0, sizeof in, in, 0, NULL, NULL))
            const char* source = "#define I get_global_id(0)\n"
                "kernel void invert(global const float* x, global float* t) { t[I] = 1 / x[I]; }\n"
                "kernel void grow(global const float* by, global float* u) { u[I] *= by[I]; }\n"
                "kernel void wrap(global const float* x, global float* r) { int q; r[I] = remquo(1.f, x[I], &q); }\n";
            cl_kernel invert = build_kernel(source, "invert"), grow = build_kernel(source, "grow");
            static float in[N], out[N];
            for (int i = 0; i < N; ++i) in[i] = 1;
            cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL),
                   y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL),
                   z = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL);
            )" + statements);
    }

    /// Each as its kernel, message and notes.
    static Words originsIn(const ExecResult& result) {
        EXPECT_EQ(result.status, 0) << result.errors;
        Words origins;
        for (const RunResult& run : result.runs) {
            for (const Finding& finding : run.findings) {
                origins.push_back(run.caseName + ": " + finding.message);
                for (const Note& note : finding.notes) {
                    origins.back() += "; " + note.message;
                }
            }
        }
        return origins;
    }

    static bool hasAssumption(const ExecResult& result) {
        return std::ranges::any_of(result.runs,
                                   [](const RunResult& run) { return run.assumptions.contains("non-finite"); });
    }
};

TEST_F(NonFiniteReads, AreFollowedThroughLaunchesCopiesAndReleases) {
    const ExecResult result = runFloats(R"(
        RUN(invert, x, y); READ(y, CL_TRUE);
        GIVE(x, 0); RUN(invert, x, y); RUN(invert, x, y); clReleaseMemObject(x);
        RUN(grow, y, z);
        clEnqueueCopyBuffer(queue, z, y, 0, 0, sizeof in, 0, NULL, NULL);
        clEnqueueWriteBuffer(queue, y, CL_TRUE, 12, sizeof(float), in, 0, NULL, NULL);
        READ(y, CL_FALSE);)");
    EXPECT_THAT(originsIn(result),
                UnorderedElementsAre(
                    HasSubstr("invert: 1 / 0 is inf, and that reaches `u`; it ends up in u[1], which is inf; "
                              "it is made in launch 2 (`invert`); the host gets `u` by this clEnqueueReadBuffer")));
}

TEST_F(NonFiniteReads, AreFoundInAMapLongAfterALoopInPlaceHasMadeThem) {
    const ExecResult result = runFloats(R"(
        GIVE(x, 2);
        for (int step = 0; step < 2200; ++step) RUN(grow, x, y);
        void* mapped = clEnqueueMapBuffer(queue, y, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof in, 0, NULL, NULL, NULL);
        clEnqueueUnmapMemObject(queue, y, mapped, 0, NULL, NULL);)");
    EXPECT_THAT(originsIn(result), UnorderedElementsAre(HasSubstr("it is made in launch 128 (`grow`)")));
    EXPECT_FALSE(hasAssumption(result));
}

TEST_F(NonFiniteReads, ThatOnlyPassThroughOrAreNotReadAreSilent) {
    const ExecResult result = runFloats(R"(
        GIVE(x, -1.0f / 0.0f); RUN(grow, x, y); READ(y, CL_TRUE);
        GIVE(x, 0); RUN(invert, x, y); RUN(invert, y, z); READ(z, CL_TRUE);
        clEnqueueReadBuffer(queue, y, CL_TRUE, 12, sizeof(float), out, 0, NULL, NULL);)");
    EXPECT_THAT(originsIn(result), IsEmpty());
    EXPECT_FALSE(hasAssumption(result));
}

TEST_F(NonFiniteReads, OfAnOperationThatIsNotWatchedAreSaidToBeUntraced) {
    const ExecResult result = runFloats(R"(
        cl_kernel wrap = build_kernel(source, "wrap");
        cl_mem unwritten = clCreateBuffer(context, 0, sizeof in, NULL, NULL);
        in[2] = 1.0f / 0.0f; GIVE(x, 0); RUN(wrap, x, unwritten); READ(unwritten, CL_TRUE);)");
    EXPECT_THAT(originsIn(result), IsEmpty());
    EXPECT_TRUE(hasAssumption(result));
}

TEST_F(NonFiniteReads, WhoseLargeInputIsGoneAreSaidToBeUntracedUntilTheyComeAgain) {
    constexpr std::size_t tooManyToCopyEachTime = 1 << 19;
    const std::string firstRounds = R"(
        #define ROUND(value) (GIVE(x, value), RUN(invert, x, x), READ(x, CL_TRUE))
        ROUND(1); ROUND(0);)";
    const ExecResult once = runFloats(firstRounds, tooManyToCopyEachTime);
    EXPECT_THAT(originsIn(once), IsEmpty());
    EXPECT_TRUE(hasAssumption(once));
    const ExecResult again = runFloats(firstRounds + "ROUND(0);", tooManyToCopyEachTime);
    EXPECT_THAT(originsIn(again), UnorderedElementsAre(HasSubstr("invert: 1 / 0 is inf")));
    EXPECT_FALSE(hasAssumption(again));
}

}  // namespace
}  // namespace clcheck
