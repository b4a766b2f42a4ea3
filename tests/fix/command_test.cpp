#include <csignal>

#include "fix_project.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

TEST_F(FixCommand, APatchThatFitsOnlyTheCasesInputIsPassedOver) {
    writeCaseWithReference();
    const std::string right = read("scale.cl");
    // On the case's own input, `n` would do as well as `factor`.
    ASSERT_EQ(shell("sed -i 's/src.i. . factor/src[i] * i/' scale.cl").status, 0);
    const Fix fix = search("scale.toml --apply", 0);
    EXPECT_EQ(read("scale.cl"), right);
    EXPECT_THAT(fix.testedOn, HasSubstr("matches its reference, on its own input and on"));
    EXPECT_THAT(search("scale.toml", 0).edits, testing::IsEmpty());
}

TEST_F(FixCommand, ThePatchKeepsMacrosAndLineEndsAndOnlyApplyWrites) {
    const std::string header = "\xef\xbb\xbf#define STEP(v) ((v) - 7)\r\n// the end";
    write("my step.h", header);
    writeCase("#include \"my step.h\"\n    dst[i] = STEP(src[i]);", "options = '-I.'", ", expected = [10, 16, 11, 27]");
    const Fix fix = search("k.toml --patch k.patch", 0);
    EXPECT_THAT(fix.testedOn, HasSubstr("fits this one input"));
    EXPECT_EQ(read("k.patch"), fix.patch);
    EXPECT_EQ(read("my step.h"), header);
    ASSERT_EQ(shell("git apply k.patch").status, 0) << fix.patch;
    EXPECT_EQ(read("my step.h"), "\xef\xbb\xbf#define STEP(v) ((v) + 7)\r\n// the end");
}

TEST_F(FixCommand, WithoutAReferenceItRemovesTheFindingsOneAfterAnother) {
    writeCase(
        "    local int tile[4];\n    int sum;\n    tile[i] = src[i];\n    sum += tile[3 - i];\n    dst[i] = sum;");
    const Fix fix = search("k.toml --apply", 0);
    EXPECT_THAT(fix.testedOn, HasSubstr("the output is unconfirmed"));
    EXPECT_THAT(read("k.cl"), HasSubstr("    int sum = 0;\n    tile[i] = src[i];\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                        "    sum += tile[3 - i];\n"));
    const auto isTested = testing::Field(&Cause::tested, true);
    EXPECT_THAT(results().back().causes, testing::ElementsAre(isTested, isTested));
}

TEST_F(FixCommand, PlacesABarrierInAKernelThatIsAllOnOneLine) {
    writeCase(
        "    local int t[4]; t[i] = src[i]; barrier(CLK_LOCAL_MEM_FENCE); "
        "for (int s = 2; s > 0; s /= 2) { if (i < s) t[i] += t[i + s]; } dst[i] = t[0];");
    EXPECT_THAT(search("k.toml", 0).patch, testing::ContainsRegex("t.i . s.;[ +\n]*barrier"));
}

TEST_F(FixCommand, WhenNothingFixesItTheClosestLinesAreListedAndNothingIsWritten) {
    writeCase("    dst[i] = -src[i];", "", ", expected = [3, 9, 4, 7919]");
    const std::string before = read("k.cl");
    const Fix fix = search("k.toml --apply --patch k.patch", 1);
    EXPECT_EQ(fix.patch, "");
    EXPECT_EQ(fix.left.at(0).location.line, 3U);
    EXPECT_EQ(read("k.cl"), before);
    EXPECT_NE(shell("test -e k.patch").status, 0);
}

TEST_F(FixCommand, CandidatesThatHangOrCrashCostOnlyThemselves) {
    writeCase("    int sum = 0;\n    for (int k = 0; k != n; ++k) sum += *(src + k);\n    dst[i] = sum;", "",
              ", expected = [-36, -36, -36, -36]");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("sum -= *(src + k);"));
}

TEST_F(FixCommand, AnOperandMovesAcrossTheParenthesisOfACall) {
    writeCase("    dst[i] = min(src[i] + 7 * i, 5);", "", ", expected = [3, 12, 18, 26]");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    dst[i] = min(src[i], 5) + 7 * i;"));
    writeCase("    dst[i] = 5 * i - max(src[i], -3);", "", ", expected = [-3, -3, 6, -3]");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    dst[i] = max(5 * i - src[i], -3);"));
}

TEST_F(FixCommand, ASumInAShiftGetsParentheses) {
    writeCase("#define SHIFT 1\n    dst[i] = (src[i] >> SHIFT) + SHIFT * i;", "", ", expected = [0, 3, 3, 8]");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("src[i] >> (SHIFT + 1)"));
}

TEST_F(FixCommand, ASearchThatIsCutShortSaysSo) {
    writeCase("    dst[i] = -src[i];", "", ", expected = [3, 9, 4, 7919]");
    const ProcessResult late = shell("clcheck fix k.toml --budget 0.001");
    EXPECT_EQ(late.status, 1);
    EXPECT_THAT(late.output, HasSubstr("The search was cut short after 0 edits, since the time was up"));
    const ProcessResult stopped = shell(
        "clcheck fix k.toml --verbose --budget 3000 > log & "
        "until grep -qs 'to fix:' log || ! kill -0 $!; do sleep 0.02; done; kill -TERM $!; wait $!");
    EXPECT_EQ(stopped.status, 128 + SIGTERM);
    EXPECT_THAT(read("log"), HasSubstr("by an interruption"));
    EXPECT_THAT(read("log"), testing::Not(HasSubstr("None of")));
}

TEST_F(FixCommand, BadRequestsAreRefused) {
    writeScaleCase("a.toml");
    writeScaleCase("b.toml");
    for (const char* arguments : {".", "missing.toml", "a.toml --budget -1", "a.toml --variant none"}) {
        EXPECT_EQ(shell(std::string("clcheck fix ") + arguments).status, 2) << arguments;
    }
}

}  // namespace
}  // namespace clcheck
