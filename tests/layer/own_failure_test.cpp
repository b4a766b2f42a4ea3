// Whatever befalls clcheck or the program, the outcome must not read as a pass.

#include "exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ExecFailure : public Exec {
protected:
    /// The script has the host program as $0 and a file's name as $1.
    ExecResult execScript(const std::string& script, Words options = {}) {
        options.insert(options.end(), {"--", "sh", "-c", script, LAYER_HOST, path("file")});
        return clcheck("exec", options);
    }

    void expectNoSurvivors() {
        const ProcessResult left = runProcess(
            {"sh", "-c", R"(wc -l < "$0"; for pid in $(cat "$0"); do kill -9 $pid && echo alive; done)", path("file")});
        EXPECT_EQ(left.output, "3\n");
    }

    /// A plain child, one in a session of its own, and an orphan that ignores SIGTERM.
    const std::string startThree = R"(sleep 600 & echo $! >> "$1"; setsid sleep 600 & echo $! >> "$1"
        (trap '' TERM; sleep 600 & echo $! >> "$1");)";
};

TEST_F(ExecFailure, AProgramThatCrashedHasNoRunThatPassed) {
    for (const auto& [script, status] :
         {std::pair{R"("$0" overrun 0; kill -SEGV $$)", 139}, {R"("$0" overrun 0; exit 134)", 134}}) {
        const ExecResult result = execScript(script, {"--junit", path("a.xml")});
        EXPECT_EQ(result.status, status);
        EXPECT_THAT(result.findings(), ElementsAre("error crash:0 x1"));
        EXPECT_THAT(result.errors, HasSubstr("0 passed, 1 failed"));
        EXPECT_THAT(readFile(path("a.xml")), HasSubstr("failures=\"1\""));
        EXPECT_THAT(result.lastLine(), HasSubstr("1 kernel and 1 launch checked; 0 kernels"));
    }
}

TEST_F(ExecFailure, ACrashBeforeAnyLaunchClaimsNoCheck) {
    EXPECT_THAT(execScript("kill -SEGV $$", {"--checks", "race"}).errors, Not(HasSubstr("\nchecked for:")));
}

TEST_F(ExecFailure, TheTimeLimitEndsEveryProcess) {
    const ExecResult result = execScript(startThree + "wait", {"--timeout", "1"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.findings(), ElementsAre("error timeout:0 x1"));
    expectNoSurvivors();
}

TEST_F(ExecFailure, ASignalEndsEveryProcess) {
    EXPECT_EQ(execScript(startThree + "kill -TERM $PPID; wait").status, 143);
    expectNoSurvivors();
}

TEST_F(ExecFailure, AProgramCannotOutlastSigterm) {
    EXPECT_EQ(execScript(startThree + "trap '' TERM; kill -TERM $PPID; sleep 600").status, 143);
    expectNoSurvivors();
}

TEST_F(ExecFailure, AProcessThatOutlivesTheProgramIsLeftAloneAndMentioned) {
    EXPECT_THAT(execScript(R"(sleep 600 & echo $! > "$1")").errors, HasSubstr("left processes running"));
    EXPECT_EQ(runProcess({"sh", "-c", R"sh(kill "$(cat "$0")")sh", path("file")}).status, 0);
}

TEST_F(ExecFailure, TheProgramStaysInTheGroupThatOwnsTheTerminal) {
    const std::string printGroup = "cut -d' ' -f5 /proc/$$/stat";
    EXPECT_EQ(execScript(printGroup).output, runProcess({"sh", "-c", printGroup}).output);
}

TEST_F(ExecFailure, ResultsThatCannotBeSavedFailTheRun) {
    // A first process has a clean launch. The second cannot write a file, as on a full disk, from the start or after
    // its first launch. With a tier, that has built all that the faulty one needs, which the driver cannot do without
    // files.
    for (const char* when : {"early", "late"}) {
        const ExecResult result =
            execScript(std::string(R"(export CLCHECK_TIER=quick; "$0" overrun 0; "$0" overrun-without-files )") + when);
        EXPECT_EQ(result.status, 2) << result.errors;
        EXPECT_THAT(result.findings(), testing::Contains("error unchecked:0 x1"));
        EXPECT_THAT(result.errors, HasSubstr("File too large"));
        EXPECT_THAT(result.errors, HasSubstr(" 0 passed"));
    }
}

TEST_F(ExecFailure, ATemporaryFolderThatCannotBeUsedStopsItBeforeTheProgram) {
    const ExecResult result = exec({"overrun", "1"}, {}, {"env", "TMPDIR=" + path("missing")});
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.output, "");
}

TEST_F(ExecFailure, ChecksNeedNoCache) {
    writeFileAtomically(path("no folder"), "");
    const ExecResult result = exec({"overrun", "1"}, {}, {"env", "CLCHECK_CACHE_DIR=" + path("no folder")});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.findings(), ElementsAre(errorAt("store", "out-of-bounds", 1)));
}

TEST_F(ExecFailure, AClosedStandardErrorChangesNothingElse) {
    for (const std::string stream : {"2>&4", "2>&-", "2>/dev/full"}) {
        // Descriptor 4 becomes a pipe without a reader.
        const Words closing{"sh", "-c", R"(rm -f "$0"; mkfifo "$0"; exec 3<>"$0" 4>"$0" 3<&-; exec "$@" )" + stream,
                            path("pipe")};
        const ExecResult result = exec({"overrun", "1"}, {}, closing);
        EXPECT_EQ(result.status, 1) << stream;
        EXPECT_THAT(result.findings(), ElementsAre(errorAt("store", "out-of-bounds", 1)));
        EXPECT_THAT(result.output, Not(HasSubstr("clcheck")));
        EXPECT_EQ(exec({"overrun", "0"}, {}, closing).status, 0) << stream;
    }
}

}  // namespace
}  // namespace clcheck
