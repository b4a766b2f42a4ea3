#include <gmock/gmock.h>

#include "core/support/files.hpp"
#include "diagnose/suppress/silence.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "reports/accept_findings.hpp"
#include "reports/unmatched_suppressions.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Has a finding for each span between `@` and `$`. That of a kernel is on the object whose name starts the span.
RunResult markedRun(std::string_view marked, Rule rule = Rule::ObjectBounds, std::string file = "") {
    const bool isHost = !file.empty();
    file = isHost ? file : "source-" + std::to_string(marked.size()) + ".cl";
    RunResult run{.caseName = isHost ? "(host)" : "k", .mainSource = isHost ? "" : file, .checkedLaunches = !isHost};
    std::string& text = run.sources[file];
    unsigned line = 1;
    unsigned column = 1;
    for (std::size_t at = 0; at < marked.size(); ++at) {
        if (marked[at] == '@') {
            const std::string_view span = marked.substr(at + 1, marked.find_first_of("$\n", at) - at - 1);
            run.findings.push_back(findingOf(rule, {file, line, column, static_cast<unsigned>(span.size())}, ""));
            run.findings.back().object = isHost ? "" : span.substr(0, span.find_first_of("[( "));
        } else if (marked[at] != '$') {
            text += marked[at];
            line += marked[at] == '\n' ? 1 : 0;
            column = marked[at] == '\n' ? 1 : column + 1;
        }
    }
    return run;
}

RunResult markedKernel(const std::string& body, Rule rule = Rule::ObjectBounds, const std::string& prelude = "") {
    return markedRun(prelude + "kernel void k(global int* in, global int* out) {\n" + body + "\n}", rule);
}

class AcceptedFindings : public testing::Test {
protected:
    std::size_t accept(RunResult run) {
        silence(run, run.caseName);
        return acceptFindings({&run, 1}, file);
    }

    RunResult judged(RunResult run) {
        silence(run, run.caseName, readSuppressions({file}));
        return run;
    }

    std::vector<unsigned> failingLines(RunResult run) {
        std::vector<unsigned> lines;
        std::ranges::transform(judged(std::move(run)).findings, std::back_inserter(lines),
                               [](const Finding& finding) { return finding.location.line; });
        return lines;
    }

    std::vector<std::string> unmatchedIn(RunResult run) {
        run = judged(std::move(run));
        return unmatchedSuppressionsInWords({&run, 1}, readSuppressions({file}));
    }

    TemporaryDirectory folder;
    std::filesystem::path file = folder.path() / "known.toml";
};

TEST_F(AcceptedFindings, SurviveMovedAndReformattedCode) {
    accept(markedKernel("if (i < n) out[i] = @in[i + 1]$ * N;", Rule::ObjectBounds, "#define N 4\n"));
    EXPECT_THAT(readFile(file), HasSubstr("code = \"out[i] = in[i + 1] * N;\"\n"));
    for (const char* body : {"// new\nint j = 0;\nif (i < n) out[i] = @in[i + 1]$ * N; /* ; } */",
                             "if(i<n)\r\n{\r\n\tout[i]=@in[i+1]$*N;\r\n}",
                             "if (i < n)\n#pragma x\n  out[i] =\n    @in[i +\n  1]$ /* c */\n * N;"}) {
        EXPECT_THAT(failingLines(markedKernel(body, Rule::ObjectBounds, "\n#define N 8\nint f() { return '}'; }\n")),
                    IsEmpty())
            << body;
    }
}

TEST_F(AcceptedFindings, HideNoOtherFault) {
    const std::string body = "out[i] = @in[i + 1]$ + in[i - 1];";
    accept(markedKernel(body));
    EXPECT_THAT(failingLines(markedKernel(body, Rule::ArrayExtent)), ElementsAre(2));
    EXPECT_THAT(failingLines(markedKernel("@out[i]$ = in[i + 1] + in[i - 1];")), ElementsAre(2));
    EXPECT_THAT(failingLines(markedKernel("out[i] = in[i + 1] + @in[i - 1]$;")), ElementsAre(2));
    EXPECT_THAT(failingLines(markedKernel("out[0] = @in[i + 1]$;")), ElementsAre(2));
    EXPECT_THAT(failingLines(markedKernel("", Rule::ObjectBounds, "void f() { " + body + " }\n")), ElementsAre(1));
    RunResult otherObject = markedKernel(body);
    otherObject.findings[0].object = "table";
    EXPECT_THAT(failingLines(otherObject), ElementsAre(2));
}

TEST_F(AcceptedFindings, AWarningDoesNotCoverTheErrorThatItBecomes) {
    RunResult run = markedKernel("x = @in[i]$;");
    run.findings[0].severity = Severity::Warning;
    accept(run);
    EXPECT_THAT(failingLines(run), IsEmpty());
    EXPECT_THAT(failingLines(markedKernel("x = @in[i]$;")), ElementsAre(2));
}

TEST_F(AcceptedFindings, OfTwoCopiesTheNewOneFails) {
    accept(markedKernel("a();\nx += @in[i]$;"));
    EXPECT_THAT(failingLines(markedKernel("a();\nx += @in[i]$;\nb();\nx += @in[i]$;")), ElementsAre(5));
    const RunResult above = markedKernel("x += @in[i]$;\na();\nx += @in[i]$;");
    EXPECT_THAT(failingLines(above), ElementsAre(2));
    EXPECT_THAT(judged(above).findings.at(0).notes.at(0).message, HasSubstr("known.toml:1 accepts this fault at 1"));
    EXPECT_THAT(failingLines(markedKernel("x += in[i];\nb();\nx += @in[i]$;")), IsEmpty()) << "a harmless copy";

    EXPECT_EQ(accept(above), 1U);
    EXPECT_EQ(accept(above), 0U);
    EXPECT_THAT(failingLines(above), IsEmpty());
}

TEST_F(AcceptedFindings, CountsHoldOverSeveralLaunches) {
    accept(markedKernel("x += @in[i]$;"));
    RunResult run = markedKernel("x += @in[i]$;\nx += @in[i]$;");
    const std::vector<Finding> copies = std::exchange(run.findings, {});
    for (const std::size_t copy : {0, 0, 1}) {
        run.findings.push_back(copies[copy]);
        run = judged(run);
    }
    ASSERT_EQ(run.findings.size(), 1U);
    EXPECT_EQ(run.findings[0].location.line, 3U);
}

TEST_F(AcceptedFindings, AMacroIsKnownByItsDefinitionAndNotByItsConstants) {
    const auto withMacros = [](const std::string& macros) {
        return markedKernel("out[i] = @LOAD(i)$;", Rule::ObjectBounds, "#define LOAD(i) \\\n AT(i + N)\n" + macros);
    };
    accept(withMacros("#define N 1\n#define AT(i) in[i]\n"));
    EXPECT_THAT(failingLines(withMacros("#define AT(i)  in[ i ] // c\n#define N 2\n")), IsEmpty());
    EXPECT_THAT(failingLines(withMacros("#define N 1\n#define AT(i) in[i] + in[-i]\n")), ElementsAre(6));
}

TEST_F(AcceptedFindings, ARaceFailsAgainWithANewAccessThatMayBeItsOtherSide) {
    const auto race = [](const std::string& rest, Rule rule = Rule::RaceInGroup) {
        return markedKernel("local int t[" + std::to_string(rest.size()) + "];\n@t[l]$ = 1;\n" + rest, rule);
    };
    accept(race("x = t[l + 1];"));
    EXPECT_THAT(failingLines(race("y = 2 * t[l+1];", Rule::RaceAcrossGroups)), IsEmpty());
    EXPECT_THAT(failingLines(race("x = t[l + 1]; barrier(CLK_LOCAL_MEM_FENCE); y = t[0];")), IsEmpty());
    EXPECT_THAT(failingLines(race("x = t[l + 1]; if (n) barrier(CLK_LOCAL_MEM_FENCE); y = t[0];")), ElementsAre(3));
    EXPECT_THAT(failingLines(race("x = t[l + 1]; y = t[l + 1];")), ElementsAre(3));
    EXPECT_THAT(judged(race("x = t[l + 2];")).findings.at(0).notes.at(0).message, HasSubstr("`t[l + 2]` is new"));
}

TEST_F(AcceptedFindings, AHostsCallIsKnownByItsStatementAndFunction) {
    const auto host = [](const std::string& text, const std::string& name) {
        return markedRun(text, Rule::FailedCall, name);
    };
    accept(host("void go() {\n  e = @clFinish$(q);\n}", "/old/a[1].cpp"));
    EXPECT_THAT(failingLines(host("\nvoid go()\n{ int v[] = {1};\n e =\n @clFinish$( q );}", "new/a[1].cpp")),
                IsEmpty());
    EXPECT_THAT(failingLines(host("void stop() {\n  e = @clFinish$(q);\n}", "a[1].cpp")), ElementsAre(2));

    accept(host("def go():\n    p = @build$('-w', '''\n  a''')\n", "a.py"));
    EXPECT_THAT(failingLines(host("# (\ndef go():\n  p = @build$(\n   \"-w\",\n \"\"\"\nb\"\"\",\n)", "a.py")),
                IsEmpty());
    EXPECT_THAT(failingLines(host("def go():\n    pass\np = @build$('-w', '''\n  a''')\n", "a.py")), ElementsAre(3));

    accept(host("S = '''kernel void k() {\n  @in[i]$ = 1;\n}'''", "b.py"));
    EXPECT_THAT(failingLines(host("S = '''kernel void k() {\n  a();\n @in[i]$ = 1;\n}'''", "b.py")), IsEmpty());
    EXPECT_THAT(failingLines(host("S = '''kernel void k() {\n  @in[j]$ = 1;\n}'''", "b.py")), ElementsAre(2));
}

TEST_F(AcceptedFindings, DotsStandForAnyCode) {
    writeFileAtomically(file, "[[suppress]]\ncode = 'out[i]\u00A0= in[i + ...] * 2;'");
    EXPECT_THAT(
        failingLines(markedKernel("out[i] = @in[i+1]$ * 2;\nout[i] = @in[i+17]$ * 2;\nout[i] = @in[i+1]$ + 2;")),
        ElementsAre(4));
}

TEST_F(AcceptedFindings, WhatCannotBeSilencedOrIsExpectedIsNotWritten) {
    EXPECT_EQ(accept(markedKernel("@x$;", Rule::Crash)), 0U);
    RunResult expected = markedKernel("@in[i]$;");
    expected.expectations.push_back({Kind::OutOfBounds});
    EXPECT_EQ(accept(expected), 0U);
}

TEST_F(AcceptedFindings, UnmatchedEntriesAreListedWithWhatTheRunShows) {
    writeFileAtomically(file, "# known\n");
    accept(markedKernel("x = @in[i]$;"));
    EXPECT_THAT(unmatchedIn(markedKernel("x = @in[i]$;")), IsEmpty());
    RunResult run = markedKernel("x = 0;");
    EXPECT_THAT(unmatchedIn(run), ElementsAre(HasSubstr("known.toml:3: this suppression matched nothing in this run: "
                                                        "out-of-bounds/object in k at `x = in[i];`")));
    run.uncheckedLaunches = 1;
    EXPECT_THAT(unmatchedIn(run), ElementsAre(HasSubstr("whose check was incomplete")));
    run.checks.remove(Kind::OutOfBounds);
    EXPECT_THAT(unmatchedIn(run), ElementsAre(HasSubstr("not tried, since that check was not made")));
    run.caseName = "other";
    EXPECT_THAT(unmatchedIn(run), ElementsAre(HasSubstr("not tried, since no such kernel ran")));
}

}  // namespace
}  // namespace clcheck
