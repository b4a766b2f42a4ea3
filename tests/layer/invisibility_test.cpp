#include "exec_fixture.hpp"
#include "tests/device_features.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Exec, QueriesEventsAndReferenceCountsAreUnchanged) {
    const ExecResult result = expectInvisible({"queries"}, 1);
    ASSERT_EQ(result.runs.size(), 1U);
    EXPECT_EQ(result.runs[0].caseName, "reverse");
    EXPECT_EQ(result.runs[0].provenLaunches, 1U);
    const ExecResult inFull = exec({"queries"}, {}, {"env", "CLCHECK_TIER=quick"});
    EXPECT_EQ(inFull.output, result.output);
    EXPECT_GT(inFull.runs.at(0).seconds.checkedKernel, 0);
}

TEST_F(Exec, NothingKeepsAReleasedContextAlive) {
    EXPECT_EQ(expectInvisible({"lifetimes"}, 1).output, "the context is gone\n");
}

TEST_F(Exec, ErrorCodesAreTheDriversOwn) {
    const ExecResult result = exec({"errors"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(result.output, runProcess({LAYER_HOST, "errors"}).output);
    EXPECT_THAT(result.findings(), testing::Each(HasSubstr("warning api-misuse")));
    EXPECT_THAT(result.lastLine(), HasSubstr(" 1 launch checked; 0 kernels and 0 launches not"));
}

TEST_F(Exec, TaskOfAClonedKernelWithAnIgnoreComment) {
    const ExecResult result = expectInvisible({"task"}, 1);
    ASSERT_EQ(result.runs.size(), 1U);
    EXPECT_EQ(result.runs[0].silenced.size(), 1U);
}

TEST_F(Exec, ThreadsContextsAndQueuesGiveOneRun) {
    EXPECT_EQ(expectInvisible({"threads"}, 100).runs.size(), 1U);
}

TEST_F(Exec, LaunchBehindAUserEventReturnsAndIsChecked) {
    expectInvisible({"user-event", "64"}, 2);
    EXPECT_THAT(exec({"user-event", "60"}).findings(), ElementsAre(errorAt("load", "uninitialized", 4)));
}

TEST_F(Exec, CallbackMayTakeLocksAndLaunch) {
    expectInvisible({"callback"}, 3);
}

TEST_F(Exec, OutOfOrderQueueRunsPastAHeldLaunch) {
    if (test::isNvidia()) {
        GTEST_SKIP() << "a held launch holds up the whole queue, so the program hangs without clcheck too";
    }
    expectInvisible({"out-of-order"}, 9);
    // Nor must the copies for a lineage wait for it.
    const ExecResult traced = clcheck("trace", {"--timeout", "250", "--", LAYER_HOST, "out-of-order"});
    EXPECT_THAT(traced.errors, testing::AllOf(testing::HasSubstr("no expectation has failed"),
                                              testing::Not(testing::HasSubstr("the program"))));
}

TEST_F(Exec, AliasedNullAndSubBuffers) {
    expectInvisible({"bindings"}, 3);
}

TEST_F(Exec, HostPointersAndMapping) {
    expectInvisible({"host-pointer"}, 1);
}

TEST_F(Exec, ImagesAndSamplers) {
    expectInvisible({"image", "16"}, 1);
}

TEST_F(Exec, SeparateCompileAndLink) {
    expectInvisible({"linked", "0"}, 1);
}

TEST_F(Exec, HeadersAreThoseOfTheBuild) {
    expectInvisible({"changing-header", path(""), "65"}, 2);
}

class Initialisation : public Exec, public testing::WithParamInterface<std::string> {};

TEST_P(Initialisation, IsTrackedToTheElement) {
    const ExecResult whole = exec({"initialise", GetParam(), "64"});
    EXPECT_EQ(whole.status, 0) << whole.errors;
    EXPECT_THAT(whole.findings(), testing::IsEmpty());
    EXPECT_THAT(exec({"initialise", GetParam(), "48"}).findings(), ElementsAre(errorAt("load", "uninitialized", 16)));
}

INSTANTIATE_TEST_SUITE_P(Exec, Initialisation,
                         testing::Values("write", "fill", "rows", "map", "sub-buffer", "image", "kernel",
                                         "kernel-then-write", "kernel-then-count", "copy", "copy-rows"));

}  // namespace
}  // namespace clcheck
