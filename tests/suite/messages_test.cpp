// A case's `expect` list holds kinds and lines. These tests hold what the founding cases' reports say.
#include <gmock/gmock.h>

#include "core/process/process.hpp"
#include "core/support/files.hpp"
#include "reports/results_json.hpp"
#include "reports/terminal.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

RunResult runVariant(const std::string& caseName, const std::string& variant) {
    const TemporaryDirectory folder;
    const auto results = folder.path() / "results.json";
    const ProcessResult process = runProcess({CLCHECK_PROGRAM, "run", CLCHECK_SOURCE_DIR "/cases/" + caseName + ".toml",
                                              "--variant", variant, "--json", results});
    EXPECT_EQ(process.status, 0) << process.output << process.errors;
    return resultsFromJson(readFile(results), "results").at(0);
}

std::vector<std::string> explanationsOf(const RunResult& run, const std::string& buffer) {
    std::vector<std::string> ids;
    for (const OutputComparison& output : run.outputs) {
        for (const Explanation& explanation : output.explanations) {
            if (output.name == buffer) {
                ids.push_back(explanation.id);
            }
        }
    }
    return ids;
}

std::string textOf(const RunResult& run, Kind kind) {
    std::string text;
    for (const Finding& finding : run.findings) {
        text += finding.kind == kind ? renderFinding(finding, run, {}) : "";
    }
    return text;
}

TEST(RowIntegral, BothFaultsAreExplainedWhereTheyOverlap) {
    const RunResult run = runVariant("row_integral", "original");
    EXPECT_THAT(explanationsOf(run, "sums"), IsSupersetOf({"other-type", "row-pitch"}));
    EXPECT_THAT(textOf(run, Kind::Mismatch), HasSubstr("4 times"));
    EXPECT_THAT(textOf(run, Kind::Reinterpretation), AllOf(HasSubstr("`float`"), HasSubstr("`int`")));
    EXPECT_THAT(textOf(run, Kind::OutOfBounds), HasSubstr("which has 1,728"));
}

TEST(RowIntegral, EachFaultIsExplainedAlone) {
    EXPECT_THAT(explanationsOf(runVariant("row_integral", "int_output"), "sums"),
                AllOf(Contains("row-pitch"), Not(Contains("other-type"))));
    EXPECT_THAT(explanationsOf(runVariant("row_integral", "step_in_elements"), "sums"),
                AllOf(Contains("other-type"), Not(Contains("row-pitch"))));
}

TEST(YuvGradient, TheLaunchIsTooLargeAndTheSumsWrap) {
    const RunResult run = runVariant("yuv_gradient", "original");
    EXPECT_THAT(textOf(run, Kind::OutOfBounds), HasSubstr("8 times"));
    EXPECT_THAT(textOf(run, Kind::Suspicious), HasSubstr("always false"));
    EXPECT_THAT(explanationsOf(run, "left"), Contains("wrapped"));
    EXPECT_THAT(explanationsOf(run, "right"), Contains("wrapped"));
}

TEST(SobelMagnitude, TheBuildErrorSaysToConvert) {
    EXPECT_THAT(textOf(runVariant("sobel_magnitude", "original"), Kind::BuildError), HasSubstr("convert"));
}

TEST(SobelMagnitude, FaultsThatNoCheckCanSeeAreExplained) {
    EXPECT_THAT(explanationsOf(runVariant("sobel_magnitude", "transposed"), "magnitude"), Contains("transposed"));
    EXPECT_THAT(explanationsOf(runVariant("sobel_magnitude", "negated"), "gradient_y"), Contains("negated"));
    EXPECT_THAT(explanationsOf(runVariant("sobel_magnitude", "root_cut_off"), "magnitude"),
                Contains("rounded-toward-zero"));
}

TEST(OilPainting, ThreeCausesFitOnOneScreen) {
    const RunResult run = runVariant("oil_painting", "original");
    std::vector<unsigned> lines;
    lines.reserve(run.causes.size());
    for (const Cause& cause : run.causes) {
        lines.push_back(cause.location.line);
    }
    ASSERT_THAT(lines, testing::ElementsAre(2, 15, 7));
    // With only the inputs fixed, the results would not fit the outputs.
    EXPECT_THAT(run.causes[0].help, AllOf(HasSubstr("`blue`"), HasSubstr("`out_blue`")));
    EXPECT_LE(std::ranges::count(renderRun(run, {}), '\n'), 36);
}

TEST(OilPainting, OnlyTheBorderIsWrongOnceSignAndArraysAreFixed) {
    EXPECT_THAT(explanationsOf(runVariant("oil_painting", "zeroed"), "out_red"), Contains("border"));
}

}  // namespace
}  // namespace clcheck
