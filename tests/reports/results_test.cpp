#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/protocol/encoding.hpp"
#include "core/support/error.hpp"
#include "reports/condense.hpp"
#include "reports/merge.hpp"
#include "reports/results_json.hpp"
#include "reports/terminal.hpp"
#include "sample_runs.hpp"

namespace clcheck::test {
namespace {

using testing::HasSubstr;

std::string refusalOf(std::string_view text) {
    try {
        resultsFromJson(text, "saved.json");
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

TEST(ResultsJson, HasThePromisedFields) {
    const auto file = nlohmann::json::parse(resultsToJson(std::vector{faultyRun()}));
    EXPECT_EQ(file["format"], 1);
    const auto promised = nlohmann::json::parse(R"({
        "case": "blur", "variant": "original", "device": "first device", "verdict": "fail",
        "findings": [{"kind": "out-of-bounds", "severity": "error", "file": "blur.cl", "line": 3, "column": 5,
                      "count": 1296, "work_item": [63, 0, 0], "message": "wrote element 64 of `dst`, which has 64"}],
        "seconds": {"instrument": 0, "build": 0, "plain_kernel": 0, "checked_kernel": 0}})")
                              .flatten();
    const auto written = file["runs"][0].flatten();
    for (const auto& [path, value] : promised.items()) {
        EXPECT_EQ(written.at(path), value) << path;
    }
}

TEST(ResultsJson, LosesNothingOnTheWayBack) {
    const std::vector<RunResult> runs = galleryOfRuns();
    const std::string text = resultsToJson(runs);
    const std::vector<RunResult> read = resultsFromJson(text, "saved.json");
    EXPECT_EQ(resultsToJson(read), text);
    EXPECT_EQ(renderRun(read[0], {}), renderRun(runs[0], {}));
    EXPECT_EQ(renderSummary(std::span(read).first(5), {}), renderSummary(std::span(runs).first(5), {}));
}

TEST(ResultsJson, OpensAMinimalFileWithAByteOrderMarkAndUnknownKeys) {
    const auto runs = resultsFromJson(
        "\xef\xbb\xbf{\"format\": 1, \"later\": [1],\r\n\"runs\": [{\"case\": \"a\", \"verdict\": \"skipped\"}]}", "");
    ASSERT_EQ(runs.size(), 1U);
    EXPECT_EQ(runs[0].verdict, Verdict::Skipped);
}

TEST(ResultsJson, NamesWhatIsWrongWithABadFile) {
    EXPECT_THAT(refusalOf("{\"format\": 1,\n\"runs\": ["),
                HasSubstr("saved.json: not valid JSON: parse error at line 2"));
    EXPECT_THAT(refusalOf(std::string(100000, '[') + std::string(100000, ']')), HasSubstr("not a results file"));
    EXPECT_THAT(refusalOf(R"({"format": 2, "runs": []})"), HasSubstr("has format 2"));
    EXPECT_THAT(refusalOf(R"({"format": 1, "runs": [{"case": "a"}]})"), HasSubstr("`runs[0]` is not a run"));
    EXPECT_THAT(refusalOf(R"({"format": 1, "runs": [{"findings": [{"line": -1}]}]})"),
                HasSubstr("`runs[0].findings[0].line` is not a whole number"));
    EXPECT_THAT(refusalOf(R"({"format": 1, "runs": [{"outputs": [{"excerpt": {"patches": [{"actual": 0}]}}]}]})"),
                HasSubstr("streams are in the file"));
    EXPECT_THAT(
        refusalOf(
            R"({"format": 1, "runs": [{"outputs": [{"excerpt": {"patches": [{"size": [9999, 9999, 9999]}]}}]}]})"),
        HasSubstr("too large"));
}

TEST(Transfer, KeepsArraysExcerptsAndInvalidText) {
    RunResult run = hostileRun();
    run.outputs.push_back(condensed(smallImage(), OutputDetail::Pictures));
    const RunResult copy = decode<RunResult>(encode(run));
    EXPECT_EQ(copy.title, hostileText());
    EXPECT_EQ(copy.outputs.at(0).expected.bytes, run.outputs[0].expected.bytes);
    EXPECT_EQ(copy.outputs.at(0).wrong, run.outputs[0].wrong);
    EXPECT_EQ(resultsToJson(std::vector{copy}), resultsToJson(std::vector{run}));
}

TEST(Transfer, RefusesWhatIsCutShort) {
    const std::string bytes = encode(faultyRun());
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(decode<RunResult>(bytes.substr(0, size)), Error) << size;
    }
}

TEST(Merge, KeepsCasesTogetherAndTellsEqualDevicesApart) {
    const auto run = [](const char* name, const char* variant) { return RunResult{name, variant, "cpu"}; };
    std::vector<std::string> merged;
    for (const RunResult& result : mergeResults({{"shard1.json", {run("a", "x"), run("b", "x")}},
                                                 {"shard2.json", {run("a", "y")}},
                                                 {"laptop.json", {run("a", "x")}}})) {
        merged.push_back(result.caseName + result.variant + " " + result.device);
    }
    EXPECT_THAT(merged, testing::ElementsAre("ax cpu", "ay cpu", "ax cpu (laptop.json)", "bx cpu"));
}

TEST(Merge, MakesEachCommandSelectItsOwnDevice) {
    const auto mergedOf = [](const std::vector<std::array<std::string, 3>>& runs) {
        std::vector<SavedResults> files;
        files.reserve(runs.size());
        for (const auto& [device, driver, options] : runs) {
            files.push_back(
                {"file",
                 {{.caseName = "a", .device = device, .driver = driver, .reproduce = "clcheck run " + options}}});
        }
        std::vector<std::string> lines;
        for (const RunResult& run : mergeResults({{"again", mergeResults(files)}})) {
            lines.push_back(run.device + ":" + run.reproduce.substr(run.reproduce.find("run ") + 3));
        }
        return lines;
    };
    using testing::ElementsAre;
    EXPECT_THAT(
        mergedOf({{"Xeon", "PoCL 3", "'x --device y'"}, {"Xeon", "Intel 9", "a --device 0 --strict"}}),
        ElementsAre("Xeon (PoCL 3): 'x --device y' --device 'PoCL 3'", "Xeon (Intel 9): a --device 0 --strict"));
    EXPECT_THAT(mergedOf({{"A10", "N 5", "a --device gpu --strict"}, {"H100", "N 5", "a --device gpu"}}),
                ElementsAre("A10: a --device A10 --strict", "H100: a --device H100"));
    EXPECT_THAT(mergedOf({{"Xeon", "PoCL 3", "a"}}), ElementsAre("Xeon: a"));
}

}  // namespace
}  // namespace clcheck::test
