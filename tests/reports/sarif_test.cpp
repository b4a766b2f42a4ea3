#include "reports/sarif.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/support/files.hpp"
#include "debugging_runs.hpp"
#include "reports/line_hash.hpp"
#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

nlohmann::json sarifAnalysisOf(const RunResult& run) {
    return nlohmann::json::parse(resultsToSarif(std::vector{run}))["runs"][0];
}

TEST(Sarif, NamesRuleAndPlaceRelativeToTheRepository) {
    const TemporaryDirectory repository;
    writeFileAtomically(repository.path() / ".git", "");
    RunResult run = faultyRun();
    run.sourceDirectory = repository.path() / "my kernels";
    run.sources["blur.cl"] = "\n\n/*é*/dst[i]";
    run.findings[0].location = {"blur.cl", 3, 7, 6};
    const nlohmann::json analysis = sarifAnalysisOf(run);
    const nlohmann::json& result = analysis["results"][0];
    EXPECT_EQ(result["ruleId"], "out-of-bounds");
    EXPECT_EQ(analysis["tool"]["driver"]["rules"][result["ruleIndex"].get<int>()]["id"], "out-of-bounds");
    EXPECT_EQ(result["level"], "error");
    EXPECT_EQ(result["locations"][0]["physicalLocation"], nlohmann::json::parse(R"({
        "artifactLocation": {"uri": "my%20kernels/blur.cl", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 3, "startColumn": 6, "endColumn": 12}})"));
    EXPECT_EQ(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
    EXPECT_TRUE(result["suppressions"].empty());
}

TEST(Sarif, KeepsUsersTextAsText) {
    RunResult run = hostileRun();
    run.findings[0].message += " [a](b) {0}";
    EXPECT_THAT(sarifAnalysisOf(run)["results"][0]["message"]["text"].get<std::string>(),
                HasSubstr("end [a] (b) {{0}}"));
}

TEST(Sarif, LeavesOutWhatTheCaseExpectsButNotAFailure) {
    RunResult run = galleryOfRuns()[0];
    EXPECT_TRUE(sarifAnalysisOf(run)["results"].empty());
    run.verdict = Verdict::Fail;
    run.reason = "expected race, but found none";
    EXPECT_THAT(sarifAnalysisOf(run)["invocations"][0]["toolExecutionNotifications"].dump(), HasSubstr(run.reason));
    run.expectations.pop_back();
    EXPECT_EQ(sarifAnalysisOf(run)["results"][0]["ruleId"], "mismatch");
}

TEST(Sarif, LeadsWithTheCausesAtTheLinesToChange) {
    const nlohmann::json results = sarifAnalysisOf(debuggedRun())["results"];
    std::vector<std::string> order;
    for (const nlohmann::json& result : results) {
        order.push_back(result["ruleId"].get<std::string>() + " " +
                        result["locations"][0]["physicalLocation"]["region"]["startLine"].dump());
    }
    EXPECT_THAT(order, ElementsAre("signedness 2", "uninitialized 2", "signedness 4", "out-of-bounds 5", "suspicious 6",
                                   "mismatch 2"));
    EXPECT_THAT(results[0]["message"]["text"].get<std::string>(), HasSubstr("help: declare it `uchar`"));
    EXPECT_EQ(results[0]["relatedLocations"][1]["physicalLocation"]["region"]["startLine"], 5);
    EXPECT_EQ(results[3]["properties"]["followsFromCause"], 1);
}

TEST(Sarif, CarriesThePatchOnceEvenForAnExpectedFault) {
    RunResult run = debuggedRun();
    run.fix->edits.push_back({{"shade.cl", 4, 5, 0}, "/**/"});
    run.fix->edits.push_back({{"shade.cl", 7, 1, 36}, ""});
    run.allowed = {Kind::Signedness};
    const nlohmann::json results = sarifAnalysisOf(run)["results"];
    EXPECT_EQ(results[0]["fixes"][0]["artifactChanges"][0]["replacements"], nlohmann::json::parse(R"([
        {"deletedRegion": {"startLine": 2, "startColumn": 26, "endColumn": 30}, "insertedContent": {"text": "uchar"}},
        {"deletedRegion": {"startLine": 4, "startColumn": 5, "endColumn": 5}, "insertedContent": {"text": "/**/"}},
        {"deletedRegion": {"startLine": 7, "startColumn": 1, "endLine": 9, "endColumn": 1},
         "insertedContent": {"text": ""}}])"));
    EXPECT_EQ(results[0]["suppressions"].size(), 1U);
    EXPECT_FALSE(results[1].contains("fixes"));
}

TEST(Sarif, HasWhatGitHubRequires) {
    RunResult run = faultyRun();
    run.findings.push_back({.kind = Kind::Crash, .message = "it has no place"});
    const nlohmann::json analysis = sarifAnalysisOf(run);
    for (const nlohmann::json& rule : analysis["tool"]["driver"]["rules"]) {
        const auto summary = rule["shortDescription"]["text"].get<std::string>();
        const auto description = rule["fullDescription"]["text"].get<std::string>();
        EXPECT_GT(description.size(), summary.size());
        EXPECT_LE(description.size(), 1024U);
        EXPECT_THAT(rule["help"]["markdown"].get<std::string>(), HasSubstr("## Rules"));
    }
    const std::vector<std::string> hashes = lineHashesOf(run.sources["blur.cl"]);
    EXPECT_EQ(analysis["results"][0]["partialFingerprints"]["primaryLocationLineHash"], hashes.at(2));
    EXPECT_EQ(analysis["results"][1]["locations"][0]["physicalLocation"]["region"]["startLine"], 1);
}

// The values are those that GitHub's upload action is tested against.
TEST(LineHash, IsGitHubsWithAnyLineEndsAndCountsRepeats) {
    EXPECT_THAT(lineHashesOf(""), ElementsAre("c129715d7a2bc9a3:1"));
    for (const char* text : {" a\nb\n  \t\tc\n d", "a\r\nb\rc\r\nd"}) {
        EXPECT_THAT(lineHashesOf(text),
                    ElementsAre("271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"));
    }
    std::string repeated;
    for (int line = 0; line < 10; ++line) {
        repeated += "Lorem ipsum dolor sit amet.\n";
    }
    EXPECT_EQ(lineHashesOf(repeated).at(5), "a7f2ff13bc495cf2:6");
}

}  // namespace
}  // namespace clcheck::test
