#include "project.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using RunCommand = Project;

TEST_F(RunCommand, VerdictsFollowExpectationsAndFindingsHaveTheirPlace) {
    writeScaleCase("scale.toml", R"([variants.right]
[variants.wrong]
args.factor = 3
[variants.short]
args.n = 2
expect = ["unwritten-output", "mismatch"]
[variants.floats]
args.dst = { type = "float", shape = 3, role = "out" }
expect = ["reinterpretation"]
[variants.overrun]
args.n = 4
expect = [{ kind = "out-of-bounds", line = 5 }])");
    const auto runs = run("scale.toml", 1);
    ASSERT_EQ(runs.size(), 5U);
    EXPECT_THAT(kindsIn(runs[0]), IsEmpty());
    EXPECT_GT(runs[0].seconds.plainKernel, 0);
    EXPECT_GT(runs[0].seconds.checkedKernel, 0);
    EXPECT_THAT(kindsIn(runs[1]), ElementsAre("mismatch"));
    EXPECT_EQ(runs[1].reproduce, "clcheck run scale.toml --variant wrong");
    EXPECT_EQ(runs[3].findings.at(0).location.file, "scale.cl");
    EXPECT_EQ(runs[3].findings.at(0).location.line, 2U);
    EXPECT_TRUE(runs[4].comparedCheckedOutput);
    for (const auto& result : runs) {
        EXPECT_EQ(result.verdict, result.variant == "wrong" ? Verdict::Fail : Verdict::Pass) << result.variant;
    }
    EXPECT_THAT(kindsIn(run("scale.toml --variant wrong --checks -mismatch", 0).at(0)), IsEmpty());
}

TEST_F(RunCommand, StrictFailsOnAWarningThatASuppressionSilences) {
    writeScaleCase(
        "scale.toml",
        "[variants.v]\nargs.factor = { type = 'uint', value = 4294967295 }\nargs.dst = { shape = 3, role = 'out' }");
    EXPECT_THAT(kindsIn(run("scale.toml", 0).at(0)), ElementsAre("signedness"));
    EXPECT_EQ(run("scale.toml --strict", 1).at(0).verdict, Verdict::Fail);
    write("quiet.toml", "[[suppress]]\nkind = 'signedness'\nkernel = 'scale'");
    EXPECT_EQ(run(". --strict --suppressions quiet.toml", 0).at(0).silenced.size(), 1U);
}

TEST_F(RunCommand, ShardsTogetherAreTheWholeList) {
    writeScaleCase("a.toml", "[variants.x]\n[variants.y]");
    writeScaleCase("b.toml");
    EXPECT_EQ(shell("OCL_ICD_VENDORS=none clcheck run --list . --shard 1/2").output,
              "./a.toml\ta\tx\n./b.toml\tb\tdefault\n");
    const auto runs = run(". --shard 2/2 --device all --jobs 1", 0);
    ASSERT_THAT(runs, testing::Not(IsEmpty()));
    EXPECT_THAT(runs, testing::Each(testing::Field(&RunResult::variant, "y")));
}

TEST_F(RunCommand, ABadCaseGivesStatus2AndTheOthersStillRun) {
    writeScaleCase("good.toml");
    writeScaleCase("misspelt.toml", "[variants.v.args]\nfactor = false\nfactr = 2");
    write("broken.toml", "source = 'scale.cl'\nglobal = [");
    const ProcessResult result = shell("clcheck run . --json results.json");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("broken.toml:2: not valid TOML"));
    EXPECT_THAT(result.errors,
                HasSubstr("misspelt.toml:13: the kernel scale has no parameter 'factr'; did you mean 'factor'?"));
    for (const auto& each : results()) {
        EXPECT_EQ(each.verdict, each.caseName == "good" ? Verdict::Pass : Verdict::Fail);
    }
}

TEST_F(RunCommand, ABadCommandLineGivesStatus2AndTheCause) {
    writeScaleCase("a.toml");
    const std::vector<std::pair<std::string, std::string>> examples{
        {"clcheck rnu", "did you mean 'run'?"},
        {"clcheck run", "PATH is required"},
        {"clcheck run a.toml --strikt", "did you mean '--strict'?"},
        {"clcheck run a.toml --variant defualt", "did you mean 'default'?"},
        {"clcheck run a.toml --set m=3", "there is no param 'm'"},
        {"clcheck run a.toml --set n=x", "--set n"},
        {"clcheck run a.toml --jobs 0", "--jobs: '0' is not a whole number of at least 1"},
        {"clcheck run a.toml --shard 3/2", "--shard"},
        {"clcheck run a.toml --local 2,2", "--local"},
        {"clcheck run a.toml --device abacus", "no OpenCL device matches 'abacus'"},
        {"clcheck run scale.cl --kernel scael", "scale.cl has no kernel 'scael'"},
        {"echo 'int f(void);' > none.cl; clcheck run none.cl", "none.cl holds no kernel"},
        {"clcheck run a.toml --options -DN=1", "--kernel and --options are for a .cl file"},
        {"cp scale.cl 'a b.cl' && clcheck fix 'a b.cl'", "`clcheck init 'a b.cl'` writes one"},
        {"mkdir empty; clcheck run empty", "nothing to run"},
        {"mkdir none; OCL_ICD_VENDORS=none clcheck run a.toml", "there is no OpenCL device"}};
    for (const auto& example : examples) {
        const ProcessResult result = shell(example.first);
        EXPECT_EQ(result.status, 2) << example.first;
        EXPECT_THAT(result.errors, HasSubstr(example.second));
    }
}

TEST_F(RunCommand, DevicesListsTheDefault) {
    const ProcessResult result = shell("clcheck devices");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr(", default)"));
}

}  // namespace
}  // namespace clcheck
