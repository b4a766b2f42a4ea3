#include <gmock/gmock.h>

#include "core/process/process.hpp"
#include "core/results/finding_kind.hpp"
#include "core/support/files.hpp"
#include "reports/results_json.hpp"
#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

using testing::HasSubstr;

TEST(ReportCommand, MergesDevicesFromSeveralFiles) {
    const TemporaryDirectory folder;
    const std::vector<RunResult> runs = galleryOfRuns();
    const std::string first = folder.path() / "first.json";
    const std::string second = folder.path() / "second.json";
    const std::string page = folder.path() / "report.html";
    writeFileAtomically(first, resultsToJson(std::span(runs).subspan(1, 1)));
    writeFileAtomically(second, resultsToJson(std::span(runs).subspan(2, 1)));
    const ProcessResult result = runProcess({CLCHECK_PROGRAM, "report", first, second, "--html", page});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("`dst` differs between first device and second device in 32 elements"));
    EXPECT_THAT(readFile(page), HasSubstr("\"device\": \"second device\""));
    EXPECT_EQ(runProcess({CLCHECK_PROGRAM, "report", first, "--check"}).status, 0);
    EXPECT_EQ(runProcess({CLCHECK_PROGRAM, "report", first, second, "--check"}).status, 1);
}

TEST(ReportCommand, BadInputLeavesEveryFileAsItWas) {
    const TemporaryDirectory folder;
    const std::string results = folder.path() / "results.json";
    const std::string page = folder.path() / "report.html";
    writeFileAtomically(results, "{");
    writeFileAtomically(page, "old");
    const ProcessResult result = runProcess({CLCHECK_PROGRAM, "report", results, "--html", page});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("results.json: not valid JSON"));
    EXPECT_EQ(readFile(page), "old");
    EXPECT_THAT(runProcess({CLCHECK_PROGRAM, "report", results, "--html", results}).errors, HasSubstr("would destroy"));
}

TEST(ExplainCommand, ShowsBothExamplesOfEveryKind) {
    const std::string list = runProcess({CLCHECK_PROGRAM, "explain"}).output;
    for (const std::string_view name : kindNames) {
        EXPECT_THAT(list, HasSubstr(name));
        const ProcessResult result = runProcess({CLCHECK_PROGRAM, "explain", std::string(name)});
        EXPECT_EQ(result.status, 0);
        EXPECT_THAT(result.output, testing::ContainsRegex("\nFaulty\n\n    .*\nFixed\n\n    ")) << name;
    }
}

TEST(ExplainCommand, LeadsWithTheRuleThatIsAskedFor) {
    const ProcessResult result = runProcess({CLCHECK_PROGRAM, "explain", "suspicious/shift-count"});
    EXPECT_THAT(result.output, testing::StartsWith("suspicious/shift-count (warning)\n    A shift count wraps"));
    EXPECT_THAT(runProcess({CLCHECK_PROGRAM, "explain", "suspicious/shift"}).errors, HasSubstr("no rule is called"));
}

TEST(ExplainCommand, PrintsTheManualsIndexOfRules) {
    EXPECT_EQ(runProcess({CLCHECK_PROGRAM, "explain", "--rules"}).output, readFile(CLCHECK_SOURCE_DIR "/docs/rules.md"))
        << "run: clcheck explain --rules > docs/rules.md";
}

TEST(ExplainCommand, SuggestsTheNearestKind) {
    const ProcessResult result = runProcess({CLCHECK_PROGRAM, "explain", "uninitialised"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("did you mean 'uninitialized'?"));
}

}  // namespace
}  // namespace clcheck::test
