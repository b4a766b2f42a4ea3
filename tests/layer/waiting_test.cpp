// What the program waits for under exec: builds, which no time limit counts, and launches, which may come in batches.

#include <thread>

#include "exec/activity_watch.hpp"
#include "exec_fixture.hpp"
#include "layer/launch/batching.hpp"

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

TEST(Batching, IsEarnedByBriefCleanLaunchesAndLostByAFinding) {
    layer::Batching batching;
    const Range tiny{.global = {256, 1, 1}};
    EXPECT_FALSE(batching.admits(tiny));
    for (int launch = 0; launch < 100; ++launch) {
        batching.count(false, 1e-4);
    }
    EXPECT_TRUE(batching.admits(tiny));
    EXPECT_FALSE(batching.admits({.global = {1 << 20, 1, 1}}));
    batching.count(true, 0);
    EXPECT_FALSE(batching.admits(tiny));
}

TEST_F(Exec, AFaultInABatchSurvivesACrashAfterTheWait) {
    const ExecResult result = exec({"overrun-in-batch"});
    EXPECT_THAT(result.findings(), testing::Contains(errorAt("store", "out-of-bounds", 1)));
    EXPECT_THAT(result.errors, testing::HasSubstr("first seen in launch 150"));
}

}  // namespace
}  // namespace clcheck
