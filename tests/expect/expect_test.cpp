#include <algorithm>

#include "core/data/array_values.hpp"
#include "core/data/npy.hpp"
#include "tests/layer/exec_fixture.hpp"

namespace clcheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

unsigned markedLine(const std::string& comment) {
    const std::string source = readFile(HOST_KERNELS);
    return 1 + std::ranges::count(source.substr(0, source.find("// " + comment + "\n")), '\n');
}

std::string markedPlace(const std::string& comment) {
    return "programs.c:" + std::to_string(markedLine(comment));
}

const RunResult& runOf(const ExecResult& result, const std::string& kernel) {
    const auto run = std::ranges::find(result.runs, kernel, &RunResult::caseName);
    if (run == result.runs.end()) {
        throw std::runtime_error("there is no run of " + kernel + ":\n" + result.errors);
    }
    return *run;
}

std::vector<unsigned> linesOf(const Trace& trace) {
    std::vector<unsigned> lines;
    std::ranges::transform(trace.steps, std::back_inserter(lines),
                           [](const TraceStep& step) { return step.location.line; });
    return lines;
}

class Expect : public Exec {
protected:
    ExecResult trace(Words options, const std::string& program) {
        options.insert(options.end(), {"--", LAYER_HOST, program});
        return clcheck("trace", options);
    }
};

TEST_F(Expect, ChangesNothingOfACorrectProgram) {
    EXPECT_THAT(expectInvisible({"correct"}, 1).errors, HasSubstr("2 expectations met"));
}

TEST_F(Expect, DoesNothingOutsideClcheck) {
    const ProcessResult result = runProcess({LAYER_HOST, "unreadable"});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.errors, "");
}

TEST_F(Expect, TracesBackThroughLaunchesAndTransfers) {
    const ExecResult result = exec({"chain"});
    const RunResult& run = runOf(result, "lift");
    EXPECT_EQ(result.status, 1);
    ASSERT_EQ(run.outputs.size(), 1U) << result.errors;
    EXPECT_EQ(run.outputs.front().name, "out");
    EXPECT_EQ(run.outputs.front().mismatches, 16U);
    EXPECT_THAT(run.outputs.front().explanations, Not(IsEmpty()));
    ASSERT_EQ(run.causes.size(), 1U);
    EXPECT_EQ(run.causes.front().location.line, markedLine("mistake")) << result.errors;
    EXPECT_THAT(result.errors, HasSubstr(markedPlace("expectation")));
    EXPECT_THAT(linesOf(run.trace), IsSupersetOf({markedLine("store"), markedLine("mistake"), markedLine("copy"),
                                                  markedLine("twice"), markedLine("input")}));
    EXPECT_THAT(runOf(result, "twice").findings, IsEmpty());
}

TEST_F(Expect, BlamesNoKernelForWhatTheHostHasWritten) {
    const ExecResult result = exec({"overwritten"});
    EXPECT_THAT(linesOf(runOf(result, "twice").trace), ElementsAre(0, markedLine("stray"))) << result.errors;
    EXPECT_THAT(result.errors, HasSubstr("no launch stored any of the wrong elements"));
}

TEST_F(Expect, CountsTheElementsOfAPartFromItsStart) {
    const ExecResult result = exec({"mappedPart"});
    EXPECT_THAT(result.errors, HasSubstr("16 of 24"));
    EXPECT_EQ(runOf(result, "lift").trace.subject, "out-from-40[8]");
    EXPECT_THAT(linesOf(runOf(result, "lift").trace), Contains(markedLine("mistake")));
}

TEST_F(Expect, KnowsACopyOfDataWhoseBufferIsGone) {
    const ExecResult result = exec({"copiedAndReleased"});
    EXPECT_THAT(linesOf(runOf(result, "lift").trace), Contains(markedLine("mistake")));
    EXPECT_THAT(result.errors, HasSubstr("the first of 3 such failures"));
}

TEST_F(Expect, SaysWhereDataHasNotComeFromAKernel) {
    EXPECT_THAT(exec({"halfRead"}).errors, HasSubstr("only 128 of its 256 bytes come from clEnqueueReadBuffer"));
    EXPECT_THAT(exec({"inputRead"}).errors, HasSubstr("no kernel has written `in`"));
    const ExecResult changed = exec({"changedByHost"});
    EXPECT_THAT(changed.errors, HasSubstr("the data has changed since it came from clEnqueueReadBuffer"));
    EXPECT_THAT(changed.findings(), ElementsAre(errorAt("changedByHost", "mismatch", 1)));
    EXPECT_THAT(runOf(changed, "twice").findings, IsEmpty());
}

TEST_F(Expect, KeepsTheProgramsNumbersOfLaunchesInALongRun) {
    const ExecResult result = exec({"longRun"});
    EXPECT_THAT(result.errors, HasSubstr("launch 1001 (`lift`) stored"));
    EXPECT_THAT(linesOf(runOf(result, "lift").trace), Contains(markedLine("mistake")));
}

TEST_F(Expect, PutsAMismatchUnderTheFaultThatExplainsIt) {
    const ExecResult result = exec({"faultyKernel"});
    const RunResult& run = runOf(result, "beyond");
    EXPECT_EQ(run.findings.size(), 2U);
    ASSERT_EQ(run.causes.size(), 1U) << result.errors;
    EXPECT_EQ(run.causes.front().location.line, markedLine("beyond"));
}

TEST_F(Expect, TakesTheRowsFromTheKernelsIndex) {
    EXPECT_EQ(runOf(exec({"rows"}), "rows").trace.subject, "out[2, 15]");
    EXPECT_EQ(runOf(trace({"--element", "out[1,3]"}, "rows"), "rows").trace.steps.at(0).value, "40");
}

TEST_F(Expect, DoesNotGuessTheTypeOfBytes) {
    EXPECT_THAT(exec({"untyped"}).findings(),
                ElementsAre("warning unchecked:" + std::to_string(markedLine("untyped")) + " x1"));
}

TEST_F(Expect, DoesNotPassIntegersAsEqualNans) {
    EXPECT_THAT(exec({"integersInFloats"}).errors, HasSubstr("the bytes that differ look like integers"));
}

TEST_F(Expect, KnowsTheFirstContentsOfASubBuffer) {
    EXPECT_THAT(linesOf(runOf(exec({"subBuffer"}), "lift").trace),
                IsSupersetOf({markedLine("mistake"), markedLine("input")}));
}

TEST_F(Expect, SaysNothingOfReadsThatItHasForgotten) {
    const ExecResult result = exec({"manyReads"});
    EXPECT_THAT(result.errors, HasSubstr("only the latest reads and maps are remembered"));
    EXPECT_THAT(result.errors, Not(HasSubstr("no launch")));
}

TEST_F(Expect, IsNotCapturedWithTheAnswerInItsOutput) {
    exec({"usedAgain"}, {"--capture", path("captured")});
    const Array first = decodeNpy(readFile(path("captured/lift-expected/out.npy")));
    EXPECT_NE(ArrayValues(first).number(5), 12);
}

TEST_F(Expect, SaysWhatCannotBeRead) {
    const ExecResult result = exec({"unreadable"});
    EXPECT_EQ(result.status, 1);
    for (const char* reason : {"`expected` is a null pointer", "`expected` has only 8 bytes, and not 256",
                               "255 bytes are no whole number of `float`", "'real' is no type"}) {
        EXPECT_THAT(result.errors, HasSubstr(reason));
    }
}

TEST_F(Expect, CostsOtherProgramsNoLineage) {
    EXPECT_THAT(clcheck("exec", {"--", UNANNOUNCED_HOST, "chain"}).errors, HasSubstr("have not come from a buffer"));
}

TEST_F(Expect, CanBeLeftOut) {
    EXPECT_EQ(exec({"chain"}, {"--checks=-mismatch"}).status, 0);
}

TEST_F(Expect, TakesRangesWithShapesAndOtherTypes) {
    const ExecResult result = clcheck("exec", {"--", RANGES_HOST});
    const std::vector<OutputComparison>& outputs = runOf(result, "flip").outputs;
    ASSERT_EQ(outputs.size(), 2U) << result.errors;
    ASSERT_THAT(outputs[0].explanations, Not(IsEmpty()));
    EXPECT_EQ(outputs[0].explanations.front().id, "transposed");
    // No uchar is -0.25, so it must not be rounded into a pass.
    EXPECT_EQ(outputs[1].mismatches, 1U);
    EXPECT_THAT(result.errors, HasSubstr("is inf, expected 1e+40"));
    EXPECT_THAT(result.errors, HasSubstr("; 3 expectations met"));
    EXPECT_THAT(result.errors, HasSubstr("`expected` has 64 bytes, and `actual` calls for 512"));
}

TEST_F(Expect, IsCapturedWithWhatItExpects) {
    EXPECT_THAT(exec({"chain"}, {"--capture", path("captured")}).errors, HasSubstr("captured"));
    const ExecResult replayed = clcheck("run", {path("captured")});
    ASSERT_EQ(replayed.runs.size(), 1U) << replayed.errors;
    EXPECT_THAT(replayed.runs.front().outputs,
                Contains(testing::AllOf(testing::Field(&OutputComparison::name, "out"),
                                        testing::Field(&OutputComparison::mismatches, 16U))));
}

TEST_F(Expect, StaysInTheProgramsFileBesideACapture) {
    exec({"chain"}, {"--capture", path("captured")});
    const ExecResult result = exec({"chain"}, {}, {"env", "--chdir", path("")});
    EXPECT_THAT(runOf(result, "lift").findings.at(0).location.file, testing::EndsWith("programs.c"));
}

TEST_F(Expect, TraceFollowsAnElementOfAProgram) {
    const ExecResult result = trace({"--element", "doubled[5]"}, "chain");
    const Trace& traced = runOf(result, "twice").trace;
    EXPECT_EQ(result.status, 0);
    ASSERT_THAT(traced.steps, Not(IsEmpty())) << result.errors;
    EXPECT_EQ(traced.steps.front().value, "12");
    EXPECT_THAT(linesOf(traced), IsSupersetOf({markedLine("twice"), markedLine("input")}));
}

TEST_F(Expect, TraceTakesTheProgramsNumbersOfLaunches) {
    const ExecResult element = trace({"--element", "out@11[0]"}, "longRun");
    EXPECT_EQ(runOf(element, "lift").trace.steps.at(0).value, "12") << element.errors;
    const ExecResult workItem = trace({"--work-item", "50", "--launch", "2"}, "chain");
    EXPECT_THAT(linesOf(runOf(workItem, "lift").trace), Contains(markedLine("mistake"))) << workItem.errors;
}

TEST_F(Expect, TraceSaysWhyThereIsNone) {
    EXPECT_THAT(trace({"--element", "dubled[0]"}, "correct").errors, HasSubstr("'doubled'"));
    EXPECT_THAT(trace({"--element", "doubled[64]"}, "correct").errors, HasSubstr("has the shape [64]"));
    const ExecResult result = trace({}, "correct");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("no expectation has failed"));
}

}  // namespace
}  // namespace clcheck
