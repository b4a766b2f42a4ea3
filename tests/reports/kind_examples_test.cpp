#include <gmock/gmock.h>

#include "core/process/process.hpp"
#include "core/support/files.hpp"
#include "reports/results_json.hpp"
#include "reports/terminal.hpp"

namespace clcheck::test {
namespace {

using testing::HasSubstr;

/// Runs the example under one heading of a page of docs/kinds, with the case at the page's end.
RunResult runExample(std::string_view kind, std::string_view heading, const char* seconds) {
    const std::map<std::string, std::string> fileNames{
        {"c", "kernel.cl"}, {"cpp", "reference.cpp"}, {"toml", "case.toml"}};
    const std::string page = readFile(CLCHECK_SOURCE_DIR "/docs/kinds/" + std::string(kind) + ".md");
    const TemporaryDirectory folder;
    for (const std::string_view section : {heading, std::string_view("## A case")}) {
        std::size_t at = page.find(section);
        for (const std::size_t end = page.find("\n## ", at); (at = page.find("```", at)) < end; at += 3) {
            const std::size_t start = page.find('\n', at) + 1;
            const std::string language = page.substr(at + 3, start - at - 4);
            at = page.find("```", start);
            writeFileAtomically(folder.path() / fileNames.at(language), page.substr(start, at - start));
        }
    }
    const std::string results = folder.path() / "results.json";
    const ProcessResult process =
        runProcess({CLCHECK_PROGRAM, "run", folder.path() / "case.toml", "--json", results, "--timeout", seconds});
    EXPECT_THAT(process.errors, testing::Not(HasSubstr("clcheck: error")));
    return resultsFromJson(readFile(results), results).at(0);
}

class KindExample : public testing::TestWithParam<std::string_view> {};

TEST_P(KindExample, FaultyGivesTheFindingAndFixedGivesNone) {
    const Kind kind = *parseKind(GetParam());
    const RunResult faulty = runExample(GetParam(), "## Faulty", kind == Kind::Timeout ? "5" : "300");
    EXPECT_THAT(faulty.findings, testing::Contains(testing::Field(&Finding::kind, kind))) << renderRun(faulty, {});
    const RunResult fixed = runExample(GetParam(), "## Fixed", "300");
    EXPECT_EQ(renderRun(fixed, {}), "");
}

std::string testNameOfKind(const testing::TestParamInfo<std::string_view>& info) {
    std::string name(info.param);
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

/// The other pages have host programs, which tests/host runs.
std::vector<std::string_view> kindsOfCases() {
    std::vector<std::string_view> names(kindNames.begin(), kindNames.end());
    std::erase_if(names, [](std::string_view name) { return isAboutHost(*parseKind(name)); });
    return names;
}

INSTANTIATE_TEST_SUITE_P(Manual, KindExample, testing::ValuesIn(kindsOfCases()), testNameOfKind);

}  // namespace
}  // namespace clcheck::test
