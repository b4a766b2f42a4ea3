// Compares what `exec` finds in the programs of `program/` with their comments, both ways.

#include <fmt/core.h>

#include <regex>
#include <sstream>

#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string programFolder = CLCHECK_SOURCE_DIR "/tests/host/program";

struct ExpectedText {
    std::string file;
    unsigned line = 0;
    std::string rule;  ///< Empty for a note.
    std::string words;

    [[nodiscard]] bool isMetBy(const Location& place, const std::string& message) const {
        return std::filesystem::path(place.file).filename() == file && place.line == line &&
               message.find(words) != std::string::npos;
    }
};

/// A comment may go on over several lines, and is about the next line of code.
void readExpectations(const std::string& file, const std::string& scenario, std::vector<ExpectedText>& all) {
    const std::regex comment(R"(\s*(?://|#) (?:(?:(\w+): )?(?:expect (\S+)|(note)): )?(.*))");
    std::istringstream text(readFile(programFolder + "/" + file));
    std::vector<ExpectedText> open;
    unsigned number = 1;
    for (std::string line; std::getline(text, line); ++number) {
        std::smatch parts;
        if (!std::regex_match(line, parts, comment)) {
            for (ExpectedText& expected : std::exchange(open, {})) {
                expected.line = number;
                if (!expected.file.empty()) {
                    all.push_back(expected);
                }
            }
        } else if (parts[2].matched || parts[3].matched) {
            open.push_back({!parts[1].matched || parts[1] == scenario ? file : "", 0, parts[2], parts[4]});
        } else if (!open.empty()) {
            open.back().words += " " + parts[4].str();
        }
    }
}

/// Each expectation that is not met, and each finding that is not expected.
Words differences(const ExecResult& result, const std::string& scenario, const Words& files) {
    std::vector<ExpectedText> missing;
    for (const std::string& file : files) {
        readExpectations(file, scenario, missing);
    }
    EXPECT_THAT(missing, testing::Not(IsEmpty()));
    Words lines;
    for (const RunResult& run : result.runs) {
        for (const Finding& finding : run.findings) {
            const std::string rule = idOf(finding.rule.value());
            if (std::erase_if(missing, [&](const ExpectedText& expected) {
                    return expected.rule == rule && expected.isMetBy(finding.location, finding.message);
                }) == 0) {
                lines.push_back(fmt::format("unexpected {}:{} {}: {}", finding.location.file, finding.location.line,
                                            rule, finding.message));
            }
            for (const Note& note : finding.notes) {
                std::erase_if(missing, [&](const ExpectedText& expected) {
                    return expected.rule.empty() && expected.isMetBy(note.location, note.message);
                });
            }
        }
    }
    for (const ExpectedText& expected : missing) {
        lines.push_back(
            fmt::format("missing {}:{} {}: {}", expected.file, expected.line, expected.rule, expected.words));
    }
    return lines;
}

class HostScenario : public Exec, public testing::WithParamInterface<std::string> {};

TEST_P(HostScenario, FindsWhatItsCommentsSayAndNothingElse) {
    const ExecResult result = exec({GetParam(), programFolder});
    EXPECT_THAT(differences(result, GetParam(), {GetParam() + ".cpp", "kernels.cpp", "helpers.cl", "caller.cl"}),
                IsEmpty())
        << result.errors;
    EXPECT_EQ(result.status, GetParam() == "failures" ? 0 : 1) << result.errors;
}

INSTANTIATE_TEST_SUITE_P(Exec, HostScenario,
                         testing::Values("access", "bindings", "failures", "hidden_order", "history", "host_code",
                                         "host_memory", "lifetimes", "ordering", "sources"),
                         [](const auto& scenario) { return scenario.param; });

class SharedMemoryScenario : public HostScenario {};

TEST_P(SharedMemoryScenario, FindsWhatItsCommentsSayAndNothingElse) {
    const ExecResult result = exec({GetParam(), programFolder});
    if (result.errors.find("status 77") != std::string::npos) {
        GTEST_SKIP() << "the device has no such memory";
    }
    EXPECT_THAT(differences(result, GetParam(), {GetParam() + ".cpp", "linked_list.cl"}), IsEmpty()) << result.errors;
    EXPECT_THAT(result.errors, testing::Not(HasSubstr("does not hold")));
    EXPECT_EQ(result.status, 1) << result.errors;
}

INSTANTIATE_TEST_SUITE_P(Exec, SharedMemoryScenario, testing::Values("shared_memory", "unified_memory"),
                         [](const auto& scenario) { return scenario.param; });

TEST_F(Exec, PythonsOwnLinesAreNamed) {
    CLCHECK_TEST_USES_DEFAULT_DEVICE();
    const ExecResult result = clcheck("exec", {"--", "/usr/bin/python3", programFolder + "/in_python.py"});
    EXPECT_THAT(differences(result, "", {"in_python.py"}), IsEmpty()) << result.errors;
    EXPECT_EQ(result.status, 1);
    const auto kernel = std::ranges::find(result.runs, "shift", &RunResult::caseName);
    ASSERT_NE(kernel, result.runs.end());
    EXPECT_THAT(kernel->causes.at(0).location.file, testing::EndsWith("in_python.py"));
}

TEST_F(Exec, TheCauseOfAUseAfterReleaseIsTheRelease) {
    std::size_t uses = 0;
    for (const RunResult& run : exec({"lifetimes", programFolder}).runs) {
        for (const Cause& cause : run.causes) {
            const Finding& root = run.findings.at(cause.findings.at(0));
            if (root.rule == Rule::UseAfterRelease) {
                ++uses;
                const auto release =
                    std::ranges::find(root.notes, "its last reference is released here", &Note::message);
                ASSERT_NE(release, root.notes.end());
                EXPECT_EQ(cause.location, release->location);
            }
        }
    }
    EXPECT_GT(uses, 0U);
}

std::string firstMessage(const ExecResult& result) {
    return result.runs.at(0).findings.at(0).message;
}

TEST_F(Exec, AFailedCallLeadsOnlyWhenItMayExplainTheOutcome) {
    EXPECT_THAT(firstMessage(exec({"carries-on"})), HasSubstr("of `cells`"));
    EXPECT_THAT(firstMessage(exec({"ignores"})), HasSubstr("clEnqueueReadBuffer failed"));
    EXPECT_THAT(firstMessage(exec({"dies"})), HasSubstr("clCreateBuffer failed"));
    const ExecResult idle = exec({"launches-nothing"});
    EXPECT_THAT(firstMessage(idle), HasSubstr("no kernel 'faster_mark'"));
    EXPECT_EQ(idle.status, 2);
}

TEST_F(Exec, ANullHandleIsExplainedOnceWhetherOrNotTheDriverSurvivesIt) {
    const ExecResult result = exec({"passes-null"});
    const auto& findings = result.runs.at(0).findings;
    const auto isAboutIt = [](const Finding& finding) {
        return finding.message.ends_with("the kernel, argument 2, is null");
    };
    EXPECT_EQ(std::ranges::count_if(findings, isAboutIt), 1) << result.errors;
}

TEST_F(Exec, AHostPointerForABufferLeadsWhetherOrNotTheDriverTakesIt) {
    EXPECT_THAT(firstMessage(exec({"passes-host-pointer"})),
                HasSubstr("CL_INVALID_MEM_OBJECT: `cells` takes a buffer, and the value is no handle"));
}

TEST_F(Exec, AKernelThatNeverEndsHasTheLineThatLaunchedIt) {
    exec({"carries-on"});  // Fills the caches.
    const ExecResult result = clcheck("exec", {"--timeout", "10", "--kernels", "spin", "--", LAYER_HOST, "hangs"});
    EXPECT_THAT(result.errors, testing::ContainsRegex("is last launched here\n[^\n]*endings.cpp"));
}

TEST_F(Exec, HostRulesCanBeLeftOutAndSuppressed) {
    EXPECT_THAT(exec({"bindings"}, {"--checks=-host-memory/overrun"}).findings(), ElementsAre(HasSubstr("api-misuse")));
    for (const std::string scenario : {"bindings", "sources"}) {
        const std::string file = path(scenario + ".toml");
        EXPECT_EQ(exec({scenario, programFolder}, {"--write-suppressions", file}).status, 1);
        const ExecResult result = exec({scenario, programFolder}, {"--suppressions", file});
        EXPECT_THAT(result.findings(), IsEmpty());
        EXPECT_EQ(result.status, 0);
    }
}

}  // namespace
}  // namespace clcheck
