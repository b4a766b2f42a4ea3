#include "pictures.hpp"

namespace clcheck::test {
namespace {

RunResult runWithFindings(const OutputComparison& output) {
    RunResult run{.findings = {{.kind = Kind::Race, .location = {"k.cl", 3}},
                               {.kind = Kind::Truncation, .location = {"k.cl", 5}},
                               {.kind = Kind::Truncation, .severity = Severity::Warning, .location = {"util.h", 9}},
                               {.kind = Kind::Unchecked, .severity = Severity::Warning},
                               {.kind = Kind::Mismatch, .message = "`out` differs", .object = "out"}},
                  .mainSource = "k.cl",
                  .outputs = {output}};
    explainOutputs(run.outputs);
    linkExplanations(run);
    return run;
}

TEST(Link, NamesTheFindingsThatCanCauseAnExplanationWithWarningsFirst) {
    const auto sums = randomValues<int>(0, 765);
    const RunResult run = runWithFindings(compared(mapped(sums, [](int sum) { return sum % 256; }), sums));
    EXPECT_THAT(run.outputs[0].explanations.at(0).suspects, ElementsAre(2, 1));
    const Finding& mismatch = run.findings.back();
    EXPECT_EQ(mismatch.message, "`out` differs: right modulo 256");
    ASSERT_EQ(mismatch.notes.size(), 2U);
    EXPECT_THAT(mismatch.notes[0].message, HasSubstr("right modulo 256 (100% of the mismatches)"));
    EXPECT_THAT(mismatch.notes[0].message, HasSubstr("see truncation (warning) at util.h:9, truncation at line 5"));
}

TEST(Link, ListsSuspectsEvenWithoutAnExplanation) {
    const RunResult run =
        runWithFindings(compared(randomValues<int>(0, 765, width * height, 2), randomValues<int>(0, 765)));
    const Finding& mismatch = run.findings.back();
    EXPECT_EQ(mismatch.message, "`out` differs");
    ASSERT_EQ(mismatch.notes.size(), 1U);
    EXPECT_EQ(mismatch.notes[0].message,
              "suspects: truncation (warning) at util.h:9, truncation at line 5, race at line 3");
}

}  // namespace
}  // namespace clcheck::test
