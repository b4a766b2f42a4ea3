#include "exec_fixture.hpp"
#include "tests/device_features.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using SharedMemory = Exec;

class ProgramVariables : public Exec {
protected:
    /// PoCL 7 can spoil its cache for a plain run that builds the same variables at the same time.
    const Words ownDriverCache{"env", "POCL_CACHE_DIR=" + path("driver")};
    const std::string expected = "7094 8094 9094 94 \n7050 50 50 50 \n5000 \n";
};

TEST_F(SharedMemory, IsCheckedAndLeavesThePlainResult) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory());
    const std::string output = expectInvisible({"svm"}, 7).output;
    const ExecResult exact = exec({"svm"}, {"--exact"});
    EXPECT_THAT(exact.findings(), IsEmpty());
    EXPECT_EQ(exact.output, output);
}

TEST_F(SharedMemory, IsCapturedAsABuffer) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory());
    exec({"svm"}, {"--capture", path("cases"), "--capture-launches", "2"});
    const ExecResult replay = clcheck("run", {path("cases")});
    EXPECT_EQ(replay.status, 0) << replay.output << replay.errors;
    EXPECT_THAT(replay.findings(), IsEmpty());
}

TEST_F(SharedMemory, LetsAKernelWaitForTheHost) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory(CL_DEVICE_SVM_ATOMICS));
    EXPECT_EQ(expectInvisible({"svm-handshake"}, 1).output, "2\n");
}

TEST_F(SharedMemory, OfTheSystemHasTheExtentOfItsHeapBlock) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));
    expectInvisible({"svm-system"}, 1);
    EXPECT_THAT(exec({"svm-system", "short"}).findings(), ElementsAre(errorAt("load", "out-of-bounds", 1)));
}

TEST_F(ProgramVariables, AreSharedByCheckedAndPlainKernels) {
    CLCHECK_TEST_NEEDS(test::hasProgramVariables());
    EXPECT_EQ(expectInvisible({"variables"}, 8).output, expected);
    EXPECT_EQ(exec({"variables"}, {"--launches", "2"}).output, expected);
    EXPECT_EQ(exec({"variables"}, {"--kernels", "audit"}).output, expected);
}

TEST_F(ProgramVariables, StayRightWhenTwoProcessesBuildThemAtOnce) {
    CLCHECK_TEST_NEEDS(test::hasProgramVariables());
    const Words both{"--", "sh", "-c", R"("$0" faulty-variables & "$0" variables; wait)", LAYER_HOST};
    EXPECT_EQ(clcheck("exec", both, ownDriverCache).output, expected);
    // Kernels that are compiled only now must agree with those in the cache.
    EXPECT_EQ(exec({"variables"}, {"--kernels", "audit"}, ownDriverCache).output, expected);
}

TEST_F(ProgramVariables, HaveBoundsAndRaces) {
    CLCHECK_TEST_NEEDS(test::hasProgramVariables());
    const ExecResult result = exec({"faulty-variables"}, {}, ownDriverCache);
    EXPECT_THAT(result.findings(),
                testing::UnorderedElementsAre("error out-of-bounds:13 x1", testing::StartsWith("error race:21")));
    EXPECT_THAT(result.errors, HasSubstr("element 8 of `ledger`, which has 8"));
}

}  // namespace
}  // namespace clcheck
