#include <gmock/gmock.h>

#include <pugixml.hpp>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "reports/junit.hpp"
#include "reports/printable.hpp"
#include "reports/report_files.hpp"
#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

using testing::HasSubstr;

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
