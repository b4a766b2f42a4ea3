#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::StartsWith;

class Shortcuts : public Exec {
protected:
    /// The findings, the coverage and the output must be those of the full check.
    ExecResult compared(const Words& scenario) {
        ExecResult result = exec(scenario);
        const ExecResult full = exec(scenario, {}, {"env", "CLCHECK_TIER=quick"});
        const auto lines = [](const ExecResult& of) {
            std::vector<std::pair<unsigned, std::uint64_t>> all;
            for (const RunResult& run : of.runs) {
                std::ranges::transform(run.coverage, std::back_inserter(all),
                                       [](const LineCoverage& line) { return std::pair(line.line, line.count); });
            }
            return all;
        };
        EXPECT_EQ(result.findings(), full.findings()) << result.errors;
        EXPECT_EQ(lines(result), lines(full));
        EXPECT_EQ(result.output, full.output);
        return result;
    }
};

TEST_F(Shortcuts, AVerdictHoldsWhileTheDataThatSteersItIsUnchanged) {
    for (const char* change : {"nothing", "table", "unrelated-event"}) {
        const ExecResult result = compared({"repeat-and-change", change});
        EXPECT_THAT(result.findings(), IsEmpty());
        EXPECT_EQ(result.runs.at(0).checkedLaunches, 4U);
        EXPECT_EQ(result.runs.at(0).rememberedLaunches, 3U) << change;
    }
}

TEST_F(Shortcuts, EveryChangeThatCanBringAFaultEndsAVerdict) {
    for (const char* change : {"write", "fill", "copy", "map", "queue", "kernel", "scalar", "size"}) {
        EXPECT_THAT(compared({"repeat-and-change", change}).findings(), Contains("error out-of-bounds:3 x1")) << change;
    }
    EXPECT_THAT(compared({"repeat-and-change", "unwritten"}).findings(), Contains(StartsWith("error uninitialized:3")));
    EXPECT_THAT(exec({"repeat-and-change", "alias"}).findings(), Contains(StartsWith("error race:3")));
}

TEST_F(Shortcuts, ACopiedColumnIsAsWrittenAsItsSource) {
    for (const char* way : {"proven", "mapped"}) {
        EXPECT_THAT(compared({"column", way, "5"}).findings(), IsEmpty()) << way;
        EXPECT_THAT(compared({"column", way, "6"}).findings(), Contains(StartsWith("error uninitialized"))) << way;
    }
    EXPECT_EQ(exec({"column", "proven", "5"}).runs.at(0).provenLaunches, 1U);
}

TEST_F(Shortcuts, AWriteThatIsHeldUpEndsAVerdictWhenItRuns) {
    EXPECT_THAT(exec({"late-write"}).findings(), Contains("error out-of-bounds:3 x1"));
}

TEST_F(Shortcuts, ReadingBackIsJudgedAmongVeryManyRowsAndBesideAUserEvent) {
    for (const char* element : {"3", "800"}) {
        EXPECT_THAT(compared({"many-rows", element}).findings(), IsEmpty()) << element;
    }
    EXPECT_THAT(compared({"many-rows", "801"}).findings(), Contains(StartsWith("warning uninitialized")));
}

TEST_F(Shortcuts, ACopyOfUnwrittenValuesEndsAVerdict) {
    EXPECT_THAT(compared({"stale-copy"}).findings(), Contains(StartsWith("error uninitialized")));
}

TEST_F(Shortcuts, WritesOfOneValueAreJudgedAgainWithOtherValues) {
    EXPECT_THAT(exec({"same-values-first"}).findings(), Contains(StartsWith("error race")));
}

TEST_F(Shortcuts, OneGroupSettlesLocalMemoryThatAllUseAlike) {
    EXPECT_THAT(compared({"many-groups", "64"}).findings(), IsEmpty());
    EXPECT_THAT(exec({"many-groups", "63"}).findings(), Contains(StartsWith("error race")));
}

}  // namespace
}  // namespace clcheck
