// What `exec` concludes from how a program fared, and what it leaves behind when it is killed.

#include "tests/exec/own_program.hpp"

namespace clcheck {
namespace {

class ProgramVerdict : public OwnProgram {
protected:
    static void expectNoPass(const ExecResult& result, int status, const std::string& reason) {
        EXPECT_EQ(result.status, status) << result.errors;
        EXPECT_THAT(result.runs, testing::Each(testing::Field(&RunResult::verdict, testing::Ne(Verdict::Pass))));
        EXPECT_THAT(result.errors, testing::AllOf(testing::HasSubstr(" 0 passed"), testing::HasSubstr(reason),
                                                  testing::Not(testing::HasSubstr("no fault found"))));
    }

    static void expectAllPass(const ExecResult& result) {
        EXPECT_EQ(result.status, 0);
        ASSERT_FALSE(result.runs.empty());
        EXPECT_THAT(result.runs, testing::Each(testing::Field(&RunResult::verdict, Verdict::Pass))) << result.errors;
    }
};

TEST_F(ProgramVerdict, NothingPassesWhenTheProgramFails) {
    expectNoPass(runC(R"(launch(make("one"), 16); clFinish(queue); return 3;)"), 3, "exited with status 3");
    EXPECT_THAT(readFile(path("a.xml")), testing::HasSubstr(R"(tests="2" failures="1" errors="0" skipped="1")"));
    expectNoPass(runC(R"(if (launch(make("one"), tooLarge)) return 8;)"), 8, "exited with status 8");
}

TEST_F(ProgramVerdict, NothingPassesWhenALaunchOrABuildIsLeftUndone) {
    const std::string secondStageAlone = R"(launch(make("one"), tooLarge); launch(make("two"), 16);)";
    expectNoPass(runC(secondStageAlone), 0, "a launch failed, and nothing ran in its place");
    expectNoPass(runC(secondStageAlone, {"--checks", "race"}), 0, "every launch of `one` failed");
    expectNoPass(runC(R"(launch(make("one"), tooLarge);)"), 2, "a launch failed");
    expectNoPass(runC(R"(launch(make("one"), 16); buildBroken();)"), 0, "a build failed, and nothing ran in its place");
}

TEST_F(ProgramVerdict, AFailureThatIsMadeGoodOrSilencedCostsNoPass) {
    expectAllPass(runC(R"(cl_kernel one = make("one"); if (launch(one, tooLarge)) launch(one, 16);)"));
    expectAllPass(runC(R"(buildBroken(); launch(make("one"), 16);)"));
    const std::string probe = R"(launch(make("one"), 16); buildBroken();)";
    runC(probe, {"--write-suppressions", path("known.toml")});
    expectAllPass(runC(probe, {"--suppressions", path("known.toml")}));
}

TEST_F(ProgramVerdict, NoLaunchCheckedIsUnableOnlyIfKernelChecksWereAskedFor) {
    const std::string opaque =
        R"(launch(build_kernel("kernel void raw(global int* a) { __asm__ volatile(\"\"); a[0] = 1; }", "raw"), 16);)";
    const ExecResult result = runC(opaque);
    expectNoPass(result, 2, "no launch could be checked");
    EXPECT_THAT(result.errors, testing::HasSubstr("\nchecked for: api-misuse, host-memory, ordering\n"));
    EXPECT_FALSE(result.runs.at(0).checks.has(Kind::OutOfBounds));
    EXPECT_EQ(runC(opaque, {"--checks", "api-misuse"}).status, 0);
    const ExecResult mixed = runC(opaque + R"(launch(make("one"), 16);)");
    EXPECT_EQ(mixed.status, 0);
    EXPECT_THAT(mixed.errors, testing::HasSubstr("\nchecked only in part: out-of-bounds, "));
}

TEST_F(ProgramVerdict, NothingOutlivesASigkillOfClcheckOrOfItsGroup) {
    // A plain child, one in a session of its own, and an orphan without our environment that ignores SIGTERM.
    const std::string program = R"(sleep 600 & echo $! >> "$0"; setsid sleep 600 & echo $! >> "$0"
        (trap '' TERM; env -i setsid sleep 600 & echo $! >> "$0"); echo $$ >> "$0"; echo $PPID > "$0.parent"; wait)";
    const std::string script = R"sh(cd "$2"; rm -f pids pids.parent; mkdir -p tmp
        TMPDIR=$PWD/tmp setsid "$0" exec -- sh -c "$1" pids & clcheck=$!
        until [ -s pids.parent ]; do sleep 0.02; done
        eval "kill -9 $3"
        for _ in $(seq 500); do [ -z "$(ls tmp)" ] && break; sleep 0.02; done
        ls tmp; wc -l < pids
        for pid in $(cat pids); do grep -qs '^State:.[^Z]' /proc/$pid/status && kill -9 $pid && echo alive; done)sh";
    for (const char* victim : {"$clcheck", "-$clcheck", "$(cat pids.parent)"}) {
        EXPECT_EQ(runProcess({"bash", "-c", script, CLCHECK_PROGRAM, program, path(""), victim}).output, "4\n")
            << victim;
    }
}

}  // namespace
}  // namespace clcheck
