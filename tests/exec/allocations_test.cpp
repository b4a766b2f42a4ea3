#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class Allocations : public Exec {
protected:
    void build(Words flags = {}) {
        const std::string root = CLCHECK_SOURCE_DIR;
        flags.insert(flags.begin(), {C_COMPILER, "-g", "-w", root + "/tests/exec/allocations.c", "-I", root + "/hosts",
                                     "-o", path("app"), "-lOpenCL"});
        const ProcessResult result = runProcess(flags);
        ASSERT_EQ(result.status, 0) << result.errors;
    }

    ExecResult run(Words scenario, const Words& prefix = {}) {
        scenario.insert(scenario.begin(), {"--timeout", "300", "--", path("app")});
        return clcheck("exec", scenario, prefix);
    }

    void expectUntouched(const std::string& scenario) {
        const ExecResult result = run({scenario});
        EXPECT_THAT(result.findings(), IsEmpty()) << result.errors;
        EXPECT_EQ(result.status, 0);
        EXPECT_NE(result.output, "");
        EXPECT_EQ(result.output, runProcess({path("app"), scenario}).output);
    }
};

TEST_F(Allocations, NoTransferIsCutOnAStaleExtent) {
    for (const char* level : {"-O0", "-O2"}) {
        build({level});
        for (const char* scenario : {"stale", "variable-length", "linker-set"}) {
            SCOPED_TRACE(std::string(scenario) + " " + level);
            expectUntouched(scenario);
        }
    }
}

TEST_F(Allocations, EveryFunctionOfTheCLibraryIsFollowed) {
    build();
    const ExecResult result = run({"overruns"});
    EXPECT_THAT(result.findings(), testing::AllOf(testing::SizeIs(7), testing::Each(StartsWith("error host-memory"))));
    for (const char* size : {"1,001", "1,002", "1,003", "1,008", "1,005", "1,006"}) {
        EXPECT_THAT(result.errors, HasSubstr(std::string("a heap block of ") + size));
    }
}

TEST_F(Allocations, AnOverrunIntoTheAllocatorsPaddingIsAnErrorAndIsNotCut) {
    build();
    const ExecResult result = run({"heap", "too-much"});
    EXPECT_THAT(result.findings(), ElementsAre(StartsWith("error host-memory")));
    EXPECT_EQ(result.output, "0 99\n");
}

TEST_F(Allocations, AnotherAllocatorIsSaidNotToBeChecked) {
    build({"-l:libjemalloc.so.2"});
    const ExecResult result = run({"heap"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.findings(), ElementsAre("warning unchecked:0 x1"));
    EXPECT_THAT(result.errors, ContainsRegex("\nchecked for: [^\n]*api-misuse, ordering"));
    EXPECT_THAT(result.errors, ContainsRegex("\nnot checked for: [^\n]*host-memory"));
    EXPECT_FALSE(result.runs.at(0).checks.has(Kind::HostMemory));
    EXPECT_THAT(run({"linker-set"}).findings(), IsEmpty()) << "nothing on the heap was transferred";
}

TEST_F(Allocations, ALeakKeepsItsStack) {
    writeFileAtomically(path("excused"), "leak:makeTable\n");
    for (const char* sanitizer : {"-fsanitize=address", "-fsanitize=leak"}) {
        build({sanitizer});
        EXPECT_THAT(run({"leak"}).errors, ContainsRegex("#1 [^\n]* in makeTable"));
        EXPECT_THAT(run({"leak"}, {"env", "LSAN_OPTIONS=suppressions=" + path("excused")}).errors,
                    testing::AllOf(HasSubstr("Suppressions used"), testing::Not(HasSubstr("detected memory leaks"))));
    }
}

TEST_F(Allocations, ASanitizerTellsTheSizeAndKeepsItsOwnVerdict) {
    const Words options{"env", "ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0"};
    build({"-fsanitize=address"});
    const ExecResult right = run({"heap"}, options);
    EXPECT_EQ(right.status, 0) << right.errors;
    EXPECT_THAT(right.findings(), IsEmpty());
    const ExecResult wrong = run({"heap", "too-much"}, options);
    EXPECT_THAT(wrong.errors, HasSubstr("4 bytes into a heap block of 400 bytes"));
    EXPECT_THAT(wrong.errors, HasSubstr("heap-buffer-overflow"));
}

TEST_F(Allocations, OurLocksHideNoRaceFromThreadSanitizer) {
    build({"-fsanitize=thread"});
    const std::string race = "Location is global 'unguarded'";
    if (runProcess({path("app"), "race"}).errors.find(race) == std::string::npos) {
        GTEST_SKIP() << "ThreadSanitizer does not see this race with this driver or kernel";
    }
    EXPECT_THAT(run({"race"}).errors, HasSubstr(race));
    EXPECT_EQ(run({"heap"}).status, runProcess({path("app"), "heap"}).status);
}

}  // namespace
}  // namespace clcheck
