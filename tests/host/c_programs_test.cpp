// The gallery's host programs and the manual's examples, built as a user would build them.

#include <fmt/core.h>

#include <algorithm>

#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::string galleryFolder = CLCHECK_SOURCE_DIR "/hosts";

class CProgram : public Exec {
protected:
    ExecResult buildAndRun(const std::string& source, Words flags, const Words& prefix = {}) {
        flags.insert(flags.begin(), {C_COMPILER, source, "-I", galleryFolder, "-o", path("app"), "-lOpenCL"});
        const ProcessResult build = runProcess(flags);
        EXPECT_EQ(build.status, 0) << build.errors;
        return clcheck("exec", {"--timeout", "300", "--", path("app")}, prefix);
    }

    /// The fragment under a heading of a kind's page, as a program.
    std::string example(const std::string& kind, const std::string& heading) {
        const std::string page = readFile(CLCHECK_SOURCE_DIR "/docs/kinds/" + kind + ".md");
        const std::size_t begin = page.find('\n', page.find("```c", page.find("## " + heading)));
        writeFileAtomically(path("example.c"), "#include \"setup.h\"\nint main(void) {\nset_up();" +
                                                   page.substr(begin, page.find("```", begin) - begin) + "}\n");
        return path("example.c");
    }
};

class Gallery : public CProgram, public testing::WithParamInterface<std::string> {};

TEST_P(Gallery, FaultyIsNamedAtItsLineAndFixedIsClean) {
    const std::string source = galleryFolder + "/" + GetParam() + ".c";
    const std::string text = readFile(source);
    const std::string_view mark = "// finding ";
    const std::size_t at = text.find(mark) + mark.size();
    const unsigned line = 1 + std::ranges::count(text.substr(0, at), '\n');

    const ExecResult faulty = buildAndRun(source, {"-g"});
    const Finding& first = faulty.runs.at(0).findings.at(0);
    EXPECT_EQ(idOf(first.rule.value()), text.substr(at, text.find('\n', at) - at)) << faulty.errors;
    EXPECT_TRUE(first.location.line == line ||
                std::ranges::any_of(first.notes, [&](const Note& note) { return note.location.line == line; }))
        << faulty.errors;
    EXPECT_THAT(first.location.file, testing::EndsWith(GetParam() + ".c"));
    EXPECT_NE(faulty.status, 0);

    const ExecResult fixed = buildAndRun(source, {"-g", "-O2", "-DFIXED"});
    EXPECT_THAT(fixed.findings(), IsEmpty()) << fixed.errors;
    EXPECT_EQ(fixed.status, 0);
    EXPECT_EQ(fixed.output, runProcess({path("app")}).output);
}

INSTANTIATE_TEST_SUITE_P(Hosts, Gallery,
                         testing::Values("count_for_bytes", "group_size", "released_argument", "staging_reused",
                                         "two_queues"),
                         [](const auto& program) { return program.param; });

TEST_F(CProgram, TheManualsFaultyExamplesGiveTheirKindsAndTheFixedNothing) {
    for (const std::string_view name : kindNames) {
        if (const std::string kind(name); isAboutHost(*parseKind(kind))) {
            const ExecResult faulty = buildAndRun(example(kind, "Faulty"), {"-g"});
            EXPECT_THAT(faulty.findings(), testing::ElementsAre(testing::StartsWith("error " + kind))) << faulty.errors;
            EXPECT_EQ(faulty.status, 1);
            EXPECT_THAT(buildAndRun(example(kind, "Fixed"), {"-g"}).findings(), IsEmpty());
        }
    }
}

TEST_F(CProgram, ResultsHoldTheTimelineAndTheCommandWithoutItsReports) {
    const ExecResult result = buildAndRun(galleryFolder + "/two_queues.c", {"-g"});
    const RunResult& run = result.runs.at(0);
    EXPECT_EQ(run.reproduce, "clcheck exec --timeout 300 -- " + path("app"));
    const Finding& finding = run.findings.at(0);
    std::vector<TimelineEntry> unordered;
    std::ranges::copy_if(finding.timeline, std::back_inserter(unordered), &TimelineEntry::isUnordered);
    ASSERT_EQ(unordered.size(), 2U);
    EXPECT_NE(unordered[0].queue, unordered[1].queue);
    EXPECT_EQ(unordered[1].location.line, finding.location.line);
    EXPECT_TRUE(run.sources.contains(unordered[0].location.file));
}

TEST_F(CProgram, WithoutDebugInformationTheFunctionIsNamed) {
    const std::string source = example("api-misuse", "Faulty");
    EXPECT_THAT(buildAndRun(source, {}).errors, HasSubstr("the call is in `main` of app; build it with -g"));
    EXPECT_THAT(buildAndRun(source, {"-s"}).errors, HasSubstr("the call is in app+0x"));
}

TEST_F(CProgram, TheCaretSpansTheCall) {
    const ExecResult result = buildAndRun(example("api-misuse", "Faulty"), {"-g", "-no-pie"});
    const Location& place = result.runs.at(0).findings.at(0).location;
    const std::string_view call =
        "clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof totals, totals, 0, NULL, NULL)";
    EXPECT_EQ(place.column, 1U);
    EXPECT_EQ(place.length, call.size());
}

TEST_F(CProgram, ASanitizerKeepsTheHeap) {
    writeFileAtomically(
        path("overflow.c"),
        "#include \"setup.h\"\nint main(void) { set_up(); volatile char* text = malloc(4); text[4] = 0; }");
    const Words noLeaks{"env", "ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0"};
    EXPECT_THAT(buildAndRun(path("overflow.c"), {"-fsanitize=address"}, noLeaks).errors,
                HasSubstr("heap-buffer-overflow"));
    const ExecResult clean =
        buildAndRun(galleryFolder + "/staging_reused.c", {"-fsanitize=address", "-DFIXED"}, noLeaks);
    EXPECT_EQ(clean.status, 0) << clean.errors;
}

}  // namespace
}  // namespace clcheck
