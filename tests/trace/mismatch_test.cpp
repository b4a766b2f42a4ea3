#include <fmt/format.h>

#include <algorithm>

#include "tests/trace/traced_project.hpp"

namespace clcheck {
namespace {

class Mismatches : public TracedProject {
protected:
    /// Each note of the first finding that starts so, after its line.
    [[nodiscard]] std::vector<std::string> notes(const std::string& start) const {
        std::vector<std::string> found;
        const std::vector<RunResult> runs = results();
        for (const Note& note : runs.at(0).findings.at(0).notes) {
            if (note.message.starts_with(start)) {
                found.push_back(fmt::format("{}: {}", note.location.line, note.message));
            }
        }
        return found;
    }

    /// Heat spreads along a rod whose right end has a wrong sign.
    void writeRodCase() const {
        write("rod.cl", R"(__kernel void spread(__global const float* before, __global float* after) {
    int x = get_global_id(0);
    float left = before[max(x - 1, 0)], right;
    if (x < 63)
        right = before[x + 1];
    else
        right = -before[x];
    after[x] = (left + before[x] + right) / 3;
})");
        std::vector<float> rod(64);
        for (std::size_t x = 0; x < rod.size(); ++x) {
            rod[x] = static_cast<float>(10 + x % 7);
        }
        const std::string start = fmt::format("{}", fmt::join(rod, ","));
        std::string launches;
        for (int launch = 0; launch < 4; ++launch) {
            const std::vector<float> before = rod;
            for (int x = 0; x < 64; ++x) {
                rod[x] = (before[std::max(x - 1, 0)] + before[x] + before[std::min(x + 1, 63)]) / 3;
            }
            launches += fmt::format("[[launches]]\nargs.before.buffer = '{}'\nargs.after.buffer = '{}'\n",
                                    launch % 2 == 0 ? "rod" : "half", launch % 2 == 0 ? "half" : "rod");
        }
        write("case.toml", fmt::format("source = 'rod.cl'\nglobal = [64]\n[args]\n"
                                       "half = {{ type = 'float', shape = 64, role = 'scratch' }}\n"
                                       "rod = {{ type = 'float', role = 'inout', values = [{}], expected = [{}] }}\n{}",
                                       start, fmt::join(rod, ","), launches));
    }
};

TEST_F(Mismatches, NameTheirStoreAndTheLineThatSetsThemApart) {
    writeRodCase();
    const RunResult result = run(std::string("case.toml") + onTestDevice, 1).at(0);
    EXPECT_THAT(notes("launch 4 ("), testing::ElementsAre("8: launch 4 (`spread`) stored the wrong elements, "
                                                          "the worst in work-item (63, 0, 0)"));
    EXPECT_THAT(notes("suspect line"),
                testing::ElementsAre(
                    "7: suspect line: `right = -before[x]` goes into 4 of 4 wrong elements and none of 60 right ones",
                    testing::StartsWith("4: suspect line: `x < 63` is false for 4 of 4 ")));
    EXPECT_THAT(notes("in double"), testing::IsEmpty());
    const Finding& mismatch = result.findings.at(0);
    EXPECT_EQ(mismatch.origin.value().location.line, 7U);
    EXPECT_EQ(result.trace.subject, "rod[63]");
    EXPECT_EQ(result.furtherTraces.at(0).subject, "rod[60]");

    const ProcessResult traced = shell(mismatch.help.substr(mismatch.help.find("clcheck trace")));
    EXPECT_EQ(traced.status, 0);
    EXPECT_THAT(traced.output,
                testing::ContainsRegex(R"(trace of rod\[63\].*launch 4 .*rod.cl:7 \| +right = -before)"));
}

TEST_F(Mismatches, ThatFollowFromAnotherShareItsCause) {
    writeRodCase();
    std::string text = read("case.toml");
    const std::string scratch = "role = 'scratch'";
    const std::vector<int> zeros(64);
    write("case.toml", text.replace(text.find(scratch), scratch.size(),
                                    fmt::format("role = 'out', expected = [{}]", fmt::join(zeros, ","))));
    const RunResult result = run("case.toml", 1).at(0);
    ASSERT_EQ(result.causes.size(), 1U);
    EXPECT_EQ(result.findings.at(result.causes[0].findings.at(0)).object, "half");
    EXPECT_EQ(result.findings.at(result.causes[0].findings.at(1)).object, "rod");
    EXPECT_THAT(result.trace.subject, testing::StartsWith("half["));
}

TEST_F(Mismatches, InEveryElementAreToldApartByDegree) {
    write("signs.cl", R"(__kernel void signs(__global int* dst) {
    int i = get_global_id(0), value = 1000;
    if (i % 4 == 0)
        value = -value;
    dst[i] = value;
})");
    write("case.toml", fmt::format("source = 'signs.cl'\nglobal = [64]\nargs.dst = {{ role = 'out', shape = 64, "
                                   "expected = [{}] }}",
                                   fmt::join(std::vector(64, 1001), ",")));
    EXPECT_EQ(run("case.toml --checks mismatch", 1).at(0).causes.at(0).location.line, 4U);
    EXPECT_THAT(notes("suspect line").at(0),
                testing::HasSubstr("16 of 16 far-off elements and none of 16 nearly right ones"));
}

TEST_F(Mismatches, NameTheOperationThatLosesTheDigits) {
    write("spread.cl", R"(__kernel void variance(__global const float* x, __global float* result, float count) {
    float sum = 0, squares = 0;
    for (int i = 0; i < 4; i++) {
        sum += x[i];
        squares += x[i] * x[i];
    }
    float mean = sum / count;
    float spread = squares / count - mean * mean;
    result[0] = 2 * spread;
})");
    write("case.toml", R"(source = "spread.cl"
global = [1]
[args]
x = { values = [10001, 10002, 10003, 10004] }
result = { shape = 1, role = "out", expected = [2.5] }
count = 4
)");
    const RunResult result = run(std::string("case.toml") + onTestDevice, 1).at(0);
    EXPECT_THAT(notes("in double"),
                testing::ElementsAre(testing::MatchesRegex("8: in double the output is right; `spread = .*` loses the "
                                                           "digits: it gives .* where double gives 1.25")));
    EXPECT_EQ(result.findings.at(0).origin.value().location.line, 8U);
    EXPECT_TRUE(result.causes.at(0).tested);
}

TEST_F(Mismatches, OfALongSumAreNotPutDownToATestOfIntegers) {
    write("sum.cl", R"(__kernel void sum(__global float* totals, int count) {
    int row = get_global_id(0);
    float total = 0;
    for (int i = 0; i < 8192; i++)
        total += 0.1f;
    if (row < count) totals[row] = total;
})");
    write("case.toml", fmt::format("source = 'sum.cl'\nglobal = [128]\nargs.count = 128\nargs.totals = {{ role = "
                                   "'out', shape = 128, tolerance.rel = 1e-5, expected = [{}] }}",
                                   fmt::join(std::vector(128, 819.2), ",")));
    EXPECT_EQ(run("case.toml --checks mismatch", 1).at(0).causes.at(0).location.line, 3U);
    EXPECT_THAT(notes("in double"),
                testing::ElementsAre(testing::StartsWith("5: in double the output is right; `total")));
}

TEST_F(Mismatches, HaveNoSuspectThatAFewRightElementsMissByChance) {
    write("ramp.cl", R"(__kernel void ramp(__global int* dst) {
    int i = get_global_id(0), value = 1;
    if (i % 4 != 0)
        value = 2;
    dst[i] = value;
})");
    std::vector<int> expected(64);
    for (std::size_t index = 0; index < expected.size(); ++index) {
        expected[index] = (index % 4 == 0 ? 1 : 2) + (index == 0 || index == 4 || index == 8 ? 0 : 100);
    }
    write("case.toml", fmt::format("source = 'ramp.cl'\nglobal = [64]\nargs.dst = {{ role = 'out', shape = 64, "
                                   "expected = [{}] }}",
                                   fmt::join(expected, ",")));
    const Cause cause = run("case.toml --checks mismatch", 1).at(0).causes.at(0);
    EXPECT_THAT(notes("suspect line"), testing::Each(testing::Not(testing::HasSubstr("of 3 right ones"))));
    EXPECT_FALSE(cause.tested);
}

TEST_F(Mismatches, SayWhenNothingStoredThem) {
    write("case.toml", R"(source = "scale.cl"
global = [4]
[args]
src = { shape = 4, fill = "iota" }
dst = { role = "inout", values = [9, 9, 9, 9], expected = [0, 2, 4, 6] }
factor = 2
n = 2
)");
    EXPECT_EQ(run("case.toml --checks race,mismatch", 1).at(0).trace.steps.at(0).remark, "no launch has stored it");
    EXPECT_THAT(notes("no launch"), testing::ElementsAre("0: no launch stored any of the wrong elements"));
}

}  // namespace
}  // namespace clcheck
