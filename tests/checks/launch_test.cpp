// What a checked launch does around the kernel: shadows, screening, arguments that overlap, and falling back.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/commands/fill.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;

constexpr const char* shiftKernel = R"(kernel void shift(global const int *from, global int *to) {
    size_t i = get_global_id(0);
    to[i] = from[(i + 1) % get_global_size(0)];
})";

cl::Buffer part(cl::Buffer whole, std::size_t offset, std::size_t size) {
    const cl_buffer_region region{offset, size};
    return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

TEST(Launch, RestrictIsBrokenOnlyByBytesThatTwoParametersTouch) {
    TestKernel kernel(R"(kernel void add(global const int *restrict from, global int *to, int shift) {
        to[get_global_id(0)] = from[get_global_id(0) + shift] + 1;
    })");
    const BufferArgument both = kernel.buffer(std::vector<cl_int>(32));
    for (const LaunchOptions& options : {screenedAndTuned, detailedAndQuick}) {
        EXPECT_EQ(listed(kernel.runChecked({both, both, scalar(16)}, flatRange(16, 8), options).findings), "");
        const auto findings = kernel.runChecked({both, both, scalar(0)}, flatRange(16, 8), options).findings;
        ASSERT_EQ(findings.size(), 1U) << listed(findings);
        EXPECT_EQ(findings[0].rule, Rule::RestrictAliased);
        EXPECT_THAT(findings[0].message, HasSubstr("`to` and `from`"));
        EXPECT_EQ(findings[0].severity, Severity::Warning);
    }
}

TEST(Launch, ReadingWhatAnotherRestrictParameterWroteIsAnError) {
    TestKernel kernel(R"(kernel void add(global const int *restrict from, global int *restrict to) {
        to[get_global_id(0)] = 1;
        to[get_global_id(0)] = from[get_global_id(0)] + 1;
    })");
    const BufferArgument both = kernel.buffer(std::vector<cl_int>(16));
    const auto findings = kernel.runChecked({both, both}, flatRange(16, 8), screenedAndTuned).findings;
    EXPECT_THAT(findings, testing::Contains(testing::AllOf(testing::Field(&Finding::rule, Rule::RestrictAliased),
                                                           testing::Field(&Finding::severity, Severity::Error))));
}

TEST(Launch, ArgumentsRaceOnlyWhereTheyOverlap) {
    TestKernel kernel(shiftKernel);
    const BufferArgument whole = kernel.buffer(std::vector<cl_int>(3072));
    const BufferArgument low{part(whole.buffer, 0, 8192)};
    const BufferArgument high{part(whole.buffer, 4096, 8192)};
    EXPECT_THAT(listed(kernel.runChecked({whole, whole}, flatRange(64, 8)).findings), HasSubstr("3: error: race"));
    EXPECT_EQ(listed(kernel.runChecked({low, high}, flatRange(1024, 8)).findings), "");
    EXPECT_THAT(listed(kernel.runChecked({low, high}, flatRange(2048, 8)).findings), HasSubstr("race x1024"));
}

TEST(Launch, IdleWorkItemsDoNotCutTheOthersShort) {
    for (const LaunchOptions& options : {screenedAndTuned, detailedAndQuick}) {
        TestKernel kernel(R"(kernel void count(global int *counts, int n) {
            local int spare[32];
            if (get_global_id(0) < n)
                for (int round = 0; round < 4; ++round) {
                    const int own = round * n + get_global_id(0);
                    spare[own] = counts[own];
                    counts[own] = spare[own] + 1;
                }
        })");
        const BufferArgument counts = kernel.buffer(std::vector<cl_int>(32));
        EXPECT_EQ(listed(kernel.runChecked({counts, scalar(8)}, flatRange(64, 64), options).findings), "");
        EXPECT_THAT(kernel.contents<cl_int>(counts.buffer), Each(1));
    }
}

TEST(Launch, ANullBufferHasNoElements) {
    TestKernel kernel(shiftKernel);
    const auto outcome = kernel.runChecked({BufferArgument{}, kernel.buffer(std::vector<cl_int>(8))}, flatRange(8, 8));
    EXPECT_THAT(listed(outcome.findings), HasSubstr("`from`, which is a null buffer"));
    EXPECT_TRUE(outcome.unsafeToRunPlain);
}

TEST(Launch, AScreenedFaultUpdatesItsBuffersOnce) {
    TestKernel kernel("kernel void count(global int *a) { a[get_global_id(0)] += 1; }");
    const BufferArgument values = kernel.buffer(std::vector<cl_int>(8000, 5));
    const auto findings = kernel.runChecked({values}, flatRange(8192, 256)).findings;
    ASSERT_EQ(findings.size(), 1U) << listed(findings);
    EXPECT_EQ(findings[0].count, 192U);
    EXPECT_EQ(findings[0].workItem, (WorkItem{8000, 0, 0}));
    EXPECT_THAT(findings[0].message, HasSubstr("rounded up"));
    EXPECT_THAT(kernel.contents<cl_int>(values.buffer), Each(6));
}

TEST(Launch, LimitsFromOneLaunchDoNotHideAFaultInTheNext) {
    TestKernel kernel("kernel void scale(global int *a, int n) { int i = get_global_id(0); a[i] = i * n; }");
    const BufferArgument values = kernel.unwrittenBuffer(4096 * sizeof(cl_int));
    EXPECT_EQ(listed(kernel.runChecked({values, scalar(3)}, flatRange(4096, 64)).findings), "");
    EXPECT_THAT(listed(kernel.runChecked({values, scalar(1 << 20)}, flatRange(4096, 64)).findings),
                HasSubstr("overflow x2048"));
}

TEST(Launch, RowsThatOverlapRaceAlthoughTheIndexLooksPrivate) {
    TestKernel kernel(
        "kernel void rows(global int *a, int pitch) { a[get_global_id(1) * pitch + get_global_id(0)] += 1; }");
    const Range range{.dimensions = 2, .global = {64, 64, 1}, .local = {{8, 8, 1}}};
    const BufferArgument values = kernel.buffer(std::vector<cl_int>(4096));
    EXPECT_EQ(listed(kernel.runChecked({values, scalar(64)}, range).findings), "");
    EXPECT_THAT(listed(kernel.runChecked({values, scalar(63)}, range).findings), HasSubstr("error: race x63"));
}

TEST(Launch, AnEarlyFaultDoesNotHideALateRace) {
    TestKernel kernel(R"(kernel void rows(global int *a, int pitch) {
        a[get_global_id(1) * pitch + get_global_id(0) + (get_global_id(1) == 63 ? -1 : 0)] += 1 / (pitch - 64);
    })");
    const Range range{.dimensions = 2, .global = {64, 64, 1}, .local = {{8, 8, 1}}};
    const std::string findings =
        listed(kernel.runChecked({kernel.buffer(std::vector<cl_int>(4096)), scalar(64)}, range).findings);
    EXPECT_THAT(findings, HasSubstr("division-by-zero x4096"));
    EXPECT_THAT(findings, HasSubstr("error: race x1"));
}

TEST(Launch, AWrongGuessOfOwnershipIsNoFinding) {
    TestKernel kernel("kernel void back(global int *a, int step) { a[4095 + (int)get_global_id(0) * step] += 1; }");
    const BufferArgument values = kernel.buffer(std::vector<cl_int>(4096));
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(listed(kernel.runChecked({values, scalar(-1)}, flatRange(4096, 64)).findings), "");
    }
    EXPECT_THAT(kernel.contents<cl_int>(values.buffer), Each(2));
}

TEST(Launch, TheWrittenMapCarriesOverToTheNextLaunch) {
    TestKernel kernel(shiftKernel);
    const BufferArgument middle = kernel.unwrittenBuffer(16 * sizeof(cl_int));
    const BufferArgument other = kernel.buffer(std::vector<cl_int>(16));
    EXPECT_EQ(listed(kernel.runChecked({other, middle}, flatRange(8, 8)).findings), "");
    EXPECT_THAT(listed(kernel.runChecked({middle, other}, flatRange(16, 8)).findings),
                HasSubstr("uninitialized x8: read element 8 of `from`"));
}

/// Has a race, an unwritten read and an overrun, with so many quarters of the device's local memory for its tile.
std::string findingsWithLargeTile(std::size_t quarters) {
    TestKernel kernel(
        "kernel void big(local char *tile, global int *a) {\n tile[get_local_id(0) / 2] = get_local_id(0);\n"
        "a[get_local_id(0) + 1] = tile[100] + 1;\n}");
    const std::size_t bytes = kernel.device().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / 4 * quarters;
    return listed(
        kernel.runChecked({LocalArgument{bytes}, kernel.buffer(std::vector<cl_int>(8))}, flatRange(8, 8)).findings);
}

TEST(Launch, ALargeFillReachesJustItsBytes) {
    const TestKernel kernel(shiftKernel);
    std::vector<cl_uchar> bytes(1 << 20, 7);
    const cl::Buffer buffer = kernel.buffer(bytes).buffer;
    fillBytes(cl::CommandQueue(kernel.context(), kernel.device()), buffer, 3, 900'001, 1).wait();
    std::fill_n(bytes.begin() + 3, 900'001, 1);
    EXPECT_TRUE(kernel.contents<cl_uchar>(buffer) == bytes);
}

TEST(Launch, RaceCellsThatDoNotFitLocalMemoryMoveToGlobalMemory) {
    const std::string findings = findingsWithLargeTile(1);
    EXPECT_THAT(findings, HasSubstr("2: error: race"));
    EXPECT_THAT(findings, HasSubstr("3: error: uninitialized"));
    EXPECT_THAT(findings, testing::Not(HasSubstr("unchecked")));
}

TEST(Launch, AShadowThatDoesNotFitCostsOnlyItsOwnCheck) {
    const std::string findings = findingsWithLargeTile(3);
    EXPECT_THAT(findings, HasSubstr("unchecked x1: reads of uninitialised local memory are not checked"));
    EXPECT_THAT(findings, HasSubstr("2: error: race"));
    EXPECT_THAT(findings, HasSubstr("3: error: out-of-bounds"));
}

TEST(Launch, AFaultOfAKindThatIsOffIsStillHarmless) {
    TestKernel kernel(shiftKernel, parseChecks("overflow"));
    const auto outcome = kernel.runChecked(
        {kernel.buffer(std::vector<cl_int>(1)), kernel.buffer(std::vector<cl_int>(1))}, flatRange(64, 8));
    EXPECT_EQ(listed(outcome.findings), "");
    EXPECT_TRUE(outcome.unsafeToRunPlain);
}

TEST(Launch, UnitsAreLinkedWithTheirOwnStaticNames) {
    const std::map<std::string, std::string> headers{
        {"pair.h", "typedef struct { int a, b; } Pair;\nint first(Pair p, global int *t);\n"}};
    TestKernel kernel(ProgramSource{{"lib.cl",
                                     "#include \"pair.h\"\nstatic int k(void) { return 8; }\nint first(Pair p, global "
                                     "int *t) { return t[p.a + k()]; }",
                                     "", headers},
                                    {"main.cl",
                                     "#include \"pair.h\"\nstatic int k(void) { return 1; }\nkernel void run(global "
                                     "int *t) { Pair p = {k(), 0}; t[0] = first(p, t); }",
                                     "", headers}});
    const auto findings = kernel.runChecked({kernel.buffer(std::vector<cl_int>(4))}, flatRange(1, 1)).findings;
    ASSERT_EQ(findings.size(), 1U) << listed(findings);
    EXPECT_EQ(findings[0].location.file, "lib.cl");
    EXPECT_THAT(findings[0].message, HasSubstr("element 9 of `t`"));
}

TEST(Launch, AKernelThatCannotBeRewrittenSaysSo) {
    TestKernel kernel(
        "int down(int n) { return n ? down(n - 1) : 0; }\nkernel void run(global int *a) { a[0] = down(a[0]); }");
    const std::string findings =
        listed(kernel.runChecked({kernel.buffer(std::vector<cl_int>(1))}, flatRange(1, 1)).findings);
    EXPECT_THAT(findings, HasSubstr("1: warning: unchecked x1: `run` ran without checks: `down` is recursive"));
    EXPECT_THAT(findings, Not(HasSubstr("error")));
}

}  // namespace
}  // namespace clcheck::test
