// What the program waits for under exec: builds, which no time limit counts, and checked launches.

#include <thread>

#include "exec_fixture.hpp"
#include "tests/device_features.hpp"
#include "tools/exec/activity_watch.hpp"

namespace clcheck {
namespace {

using namespace std::chrono_literals;

TEST(ActivityWatch, ExcusesOnlyTheTimeOfABuild) {
    const TemporaryDirectory folder;
    const Session session{.folder = folder.path()};
    ActivityWatch watch(session);
    const Activity layer(session);
    layer.enterLaunch("blur");
    EXPECT_EQ(watch.look(), 0s);
    layer.setBuilding(true);
    std::this_thread::sleep_for(2ms);
    EXPECT_GE(watch.look(), 2ms);
    layer.setBuilding(false);
    layer.leaveLaunch();
    EXPECT_EQ(watch.look(), 0s);
    EXPECT_FALSE(layer.current());
}

TEST(ActivityWatch, SaysWhatIsGoingOnAndForHowLong) {
    EXPECT_EQ(progressText({"blur", true, 12.2s}), "clcheck: building `blur` with checks, 12 s");
    EXPECT_EQ(progressText({"blur", false, 3s}), "clcheck: running `blur` with checks, 3 s");
}

TEST_F(Exec, AFaultAmongManyLaunchesSurvivesACrashAfterTheWait) {
    const ExecResult result = exec({"overrun-among-many"});
    EXPECT_THAT(result.findings(), testing::Contains(errorAt("store", "out-of-bounds", 1)));
    EXPECT_THAT(result.errors, testing::HasSubstr("first seen in launch 150"));
}

}  // namespace
TEST_F(Exec, AnyWaitCollectsWhatWasNotWaitedForAtItsLaunch) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory());
    EXPECT_THAT(exec({"overrun-then-shared-copy"}, {"--no-wait"}).findings(),
                testing::ElementsAre(errorAt("store", "out-of-bounds", 1)));
}

TEST_F(Exec, WritesTakeTheirPlaceAmongLaunchesThatAreHeldUp) {
    for (const char* order : {"in-order", "out-of-order"}) {
        for (const char* mistake : {"late-fill", "copy-of-nothing"}) {
            EXPECT_THAT(exec({"held-up", order, mistake}).findings(),
                        testing::ElementsAre(errorAt("load", "uninitialized", 64)))
                << order << mistake;
        }
        expectInvisible({"held-up", order, "none"}, 1);
    }
}

TEST_F(Exec, AProgramsOwnCacheOfBinariesDoesNotHideItsSource) {
    ASSERT_EQ(runProcess({LAYER_HOST, "cache-by-driver", path("")}).output.substr(0, 6), "built\n");
    for (const char* origin : {"built\n", "cached\n"}) {
        const ExecResult result = exec({"cache-by-driver", path("")});
        EXPECT_THAT(result.output, testing::StartsWith(origin));
        EXPECT_THAT(result.findings(), testing::ElementsAre(errorAt("store", "out-of-bounds", 1)));
    }
}

TEST_F(Exec, AFaultThatIsNotWaitedForIsNamedBeforeThePlainKernelCrashes) {
    CLCHECK_TEST_NEEDS((test::deviceNumber(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0 &&
                       test::deviceNumber(CL_DEVICE_MAX_COMPUTE_UNITS) > 1);
    const ExecResult result =
        exec({"update", "kernel void k(global int* a, global int* b) { b[1L << 44] = 0; }"}, {"--no-wait"});
    EXPECT_THAT(result.findings(), testing::Contains(testing::StartsWith("error out-of-bounds:1"))) << result.errors;
}

}  // namespace clcheck
