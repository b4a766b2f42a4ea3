#include "exec_fixture.hpp"
#include "tests/device_features.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class LockedLaunch : public Exec, public testing::WithParamInterface<std::string> {};

TEST_P(LockedLaunch, DoesNotWaitForACallbackThatWantsTheLock) {
    CLCHECK_TEST_NEEDS(GetParam() != "svm-free" || test::hasSharedMemory());
    if (GetParam() == "svm-free" && test::isNvidia()) {
        GTEST_SKIP() << "the driver waits for the callback, so the program hangs without clcheck too";
    }
    expectInvisible({"locked-launch", GetParam()}, 3);
    // Then the callback holds up all of PoCL.
    const ExecResult result = exec({"locked-launch", GetParam()}, {"--exact"}, {"env", "POCL_MAX_PTHREAD_COUNT=1"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, StartsWith("3 4 5 "));
}

INSTANTIATE_TEST_SUITE_P(Exec, LockedLaunch, testing::Values("event", "svm-free", "native", "buffer-destructor"));

TEST_F(Exec, FirstLaunchInACallbackOnTheDriversOnlyThreadIsChecked) {
    const ExecResult result = exec({"first-launch-in-callback"}, {},
                                   {"env", "POCL_MAX_PTHREAD_COUNT=1", "CLCHECK_CACHE_DIR=" + path("empty")});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, StartsWith("called\n1 2 3 "));
    EXPECT_THAT(result.lastLine(), testing::HasSubstr("1 launch checked"));
}

TEST_F(Exec, ContextDiesWithItsLastLaunch) {
    EXPECT_EQ(expectInvisible({"context-outlived"}, 1).output, "called\n");
}

TEST_F(Exec, DestructorCallbacksKeepTheirOrder) {
    EXPECT_EQ(expectInvisible({"destructor-order"}, 1).output, "second first called\n");
}

TEST_F(Exec, KernelMadeInABuildOrLinkCallbackIsChecked) {
    for (const char* sort : {"build", "link"}) {
        expectInvisible({"launch-in-callback", sort, "64"}, 1);
        EXPECT_THAT(exec({"launch-in-callback", sort, "63"}).findings(),
                    ElementsAre(errorAt("store", "out-of-bounds", 1)));
    }
}

TEST_F(Exec, RefusedLaunchBehindAUserEventReturns) {
    const ExecResult result = exec({"refused-behind-event"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(result.output, runProcess({LAYER_HOST, "refused-behind-event"}).output);
}

TEST_F(Exec, ForkedChildLeavesTheParentsLaunchesAlone) {
    if (test::isRusticl()) {
        GTEST_SKIP() << "with large stacks the child crashes at its exit, also without clcheck";
    }
    EXPECT_THAT(expectInvisible({"fork-and-exit"}, 1).output, testing::HasSubstr("the child's status is 0"));
}

TEST_F(Exec, AnotherThreadMayCountReferences) {
    expectInvisible({"queries-beside-launches"}, 200);
}

TEST_F(Exec, DenyingSharedVirtualMemoryKeepsTheChecks) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory());
    expectInvisible({"no-svm-granted"}, 1);
}

}  // namespace
}  // namespace clcheck
