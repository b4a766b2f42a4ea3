#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "reports/junit.hpp"
#include "reports/printable.hpp"
#include "reports/report_files.hpp"
#include "reports/sarif.hpp"
#include "sample_runs.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clcheck::test {
namespace {

using testing::HasSubstr;

nlohmann::json sarifAnalysisOf(const RunResult& run) {
    return nlohmann::json::parse(resultsToSarif(std::vector{run}))["runs"][0];
}

TEST(Junit, CountsVerdictsAndCarriesTheDiagnostics) {
    std::vector<RunResult> runs = galleryOfRuns();
    runs.back() = faultyRun();
    runs.back().variant = "other";
    pugi::xml_document document;
    ASSERT_TRUE(document.load_string(resultsToJunit(runs).c_str()));
    const pugi::xml_node root = document.child("testsuites");
    EXPECT_EQ(root.attribute("tests").as_int(), 6);
    EXPECT_EQ(root.attribute("failures").as_int(), 2);
    EXPECT_EQ(root.attribute("skipped").as_int(), 1);
    const pugi::xml_node failure = document.select_node("//testcase[@name='other on first device']/failure").node();
    EXPECT_STREQ(failure.attribute("type").value(), "out-of-bounds");
    EXPECT_THAT(failure.text().get(), HasSubstr("blur.cl:3:5"));
    EXPECT_FALSE(document.select_node("//testcase[@name='original on first device']/failure"));
}

TEST(Junit, KeepsUsersTextAsText) {
    const std::string xml = resultsToJunit(std::vector{hostileRun()});
    EXPECT_EQ(printable(xml), xml);
    pugi::xml_document document;
    ASSERT_TRUE(document.load_string(xml.c_str()));
    EXPECT_EQ(document.select_node("//testcase").node().attribute("classname").value(), printable(hostileText()));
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

TEST(Sarif, MarksWhatTheCaseExpectsAndKeepsUsersTextAsText) {
    EXPECT_EQ(sarifAnalysisOf(galleryOfRuns()[0])["results"][0]["suppressions"].size(), 1U);
    RunResult run = hostileRun();
    run.findings[0].message += " [a](b) {0}";
    EXPECT_THAT(sarifAnalysisOf(run)["results"][0]["message"]["text"].get<std::string>(),
                HasSubstr("end [a] (b) {{0}}"));
}

TEST(ReportFiles, OneThatFailsLeavesTheOthersAndNoPart) {
    const TemporaryDirectory folder;
    const std::string junit = folder.path() / "new" / "junit.xml";
    const std::string blocker = folder.path() / "file";
    writeFileAtomically(blocker, "kept");
    const ReportFiles files{.html = blocker + "/report.html", .junit = junit};
    EXPECT_THROW(checkReportFiles(files), Error);
    EXPECT_THROW(writeReports(std::vector{faultyRun()}, files), Error);
    EXPECT_THAT(readFile(junit), testing::EndsWith("</testsuites>\n"));
    EXPECT_EQ(readFile(blocker), "kept");
    EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {}), 3);
}

TEST(ReportFiles, AFolderOrAPathGivenTwiceIsRefusedBeforeTheRun) {
    const TemporaryDirectory folder;
    EXPECT_THROW(checkReportFiles({.html = folder.path()}), Error);
    EXPECT_THROW(checkReportFiles({.json = folder.path() / "out", .sarif = folder.path() / "." / "out"}), Error);
    EXPECT_NO_THROW(checkReportFiles({.json = folder.path() / "a" / "b" / "out.json"}));
}

}  // namespace
}  // namespace clcheck::test
