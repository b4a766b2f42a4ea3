// PoCL lets work-item 0 decide for its group where several edges leave a barrier's block; see barrier.cl. The plain
// kernels can be wrong there too, so the expected values are written out.

#include <gmock/gmock.h>

#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// CHOSEN holds for work-items 0 and 4 of 8.
constexpr const char* sharingMacros = R"(
    #define PARAMETERS global int *out, local int *tile, int on
    #define START int l = get_local_id(0), shared = 1, mine = 0
    #define SHARE(value) tile[l] = value; barrier(CLK_LOCAL_MEM_FENCE); shared = tile[1]; barrier(CLK_LOCAL_MEM_FENCE)
    #define CHOSEN (l % (8 / shared) == 0 && l / (8 / shared) < shared)
)";

class BarrierExits : public testing::TestWithParam<const char*> {};

TEST_P(BarrierExits, EachWorkItemTakesItsOwnWay) {
    TestKernel kernel(std::string(sharingMacros) + GetParam());
    const BufferArgument out = kernel.buffer(std::vector<cl_int>(8));
    EXPECT_EQ(listed(kernel.runChecked({out, LocalArgument{32}, scalar(1)}, flatRange(8, 8)).findings), "");
    EXPECT_THAT(kernel.contents<cl_int>(out.buffer), ElementsAre(1, 0, 0, 0, 1, 0, 0, 0));
}

INSTANTIATE_TEST_SUITE_P(
    Forms, BarrierExits,
    testing::Values(
        "kernel void run(PARAMETERS) { START; if (on) { SHARE(2); if (CHOSEN) mine++; } SHARE(0); out[l] = mine; }",
        "int pick(PARAMETERS) { START; if (on) { SHARE(2); if (CHOSEN) return tile[l] - 1; } return 0; }\n"
        "kernel void run(PARAMETERS) { START; mine = pick(out, tile, on); barrier(CLK_LOCAL_MEM_FENCE); out[l] = mine; "
        "}",
        "kernel void run(PARAMETERS) { START; if (!on) return; SHARE(2); if (!CHOSEN) return; out[l] = 1; }",
        "kernel void run(PARAMETERS) { START; if (on) { SHARE(2); if (!CHOSEN) return; } out[l] = 1; }",
        "kernel void run(PARAMETERS) { START; for (int i = 0; i < on; i++) { if (on > i) { SHARE(2); "
        "if (!CHOSEN) continue; } out[l] = 1; } SHARE(0); }",
        "kernel void run(PARAMETERS) { START; switch (on) { case 1: SHARE(2); if (!CHOSEN) break; out[l] = 1; } "
        "SHARE(0); }"));

TEST(Barriers, ScreeningSeesAFaultThatWorkItemZeroDoesNotHave) {
    TestKernel kernel(std::string(sharingMacros) +
                      "kernel void run(PARAMETERS) { START; if (!on) return; SHARE(2); out[l + 1] = 1; }");
    const auto outcome = kernel.runChecked({kernel.buffer(std::vector<cl_int>(8)), LocalArgument{32}, scalar(1)},
                                           flatRange(8, 8), screenedAndTuned);
    EXPECT_THAT(listed(outcome.findings), HasSubstr("out-of-bounds"));
}

TEST(Barriers, KeepTheirFlagsAndScopes) {
    for (const std::string condition : {"1", "get_local_id(0) < 64"}) {
        const ProgramSource source{{"test.cl",
                                    "kernel void run(void) { if (" + condition +
                                        ") work_group_barrier(CLK_IMAGE_MEM_FENCE, memory_scope_device); }",
                                    "-cl-std=CL2.0"}};
        EXPECT_THAT(askInstrumenter({.source = source, .device = typicalTraits(source), .kernel = "run"}).checked.text,
                    HasSubstr("work_group_barrier((CLK_IMAGE_MEM_FENCE) | CLC_SHADOW_FENCES, (memory_scope_device))"));
    }
}

TEST(Barriers, EvaluateTheirArgumentsOnce) {
    for (const std::string condition : {"1", "get_local_id(0) < 64"}) {
        TestKernel kernel(
            ProgramSource{{"test.cl",
                           "kernel void run(global int *out) { int flags = 0, scopes = 0; if (" + condition +
                               ") work_group_barrier((flags++, CLK_LOCAL_MEM_FENCE), (scopes++, "
                               "memory_scope_work_group)); out[get_global_id(0)] = 10 * flags + scopes; }",
                           "-cl-std=CL3.0"}});
        const BufferArgument out = kernel.buffer(std::vector<cl_int>(2));
        EXPECT_EQ(listed(kernel.runChecked({out}, flatRange(2, 2)).findings), "");
        EXPECT_THAT(kernel.contents<cl_int>(out.buffer), ElementsAre(11, 11));
    }
}

}  // namespace
}  // namespace clcheck::test
