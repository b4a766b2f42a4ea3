#include <fmt/core.h>

#include "project.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Each kernel has many outputs and takes its faults as arguments, since each build takes time.
class DerivedTolerance : public Project {
protected:
    static std::vector<std::string> wrongOutputsOf(const RunResult& run) {
        std::vector<std::string> names;
        for (const OutputComparison& output : run.outputs) {
            if (output.mismatches > 0 || output.hasUnheldValues) {
                names.push_back(output.name);
            }
        }
        return names;
    }

    static const OutputComparison& outputOf(const RunResult& run, const std::string& name) {
        return *std::ranges::find(run.outputs, name, &OutputComparison::name);
    }

    /// `keys` go into each output's entry.
    void writeSums(const std::string& head, const std::string& keys, const std::string& variants) const {
        write("sums.cl", R"(void add(volatile global float* sum, float term) {
    union { unsigned int bits; float value; } seen = {0}, next, before;
    do {
        before = seen;
        next.value = before.value + term;
        seen.bits = atomic_cmpxchg((volatile global unsigned int*)sum, before.bits, next.bits);
    } while (seen.bits != before.bits);
}
kernel void sums(global const float* x, int n, global float* in_order, global float* in_tree, global float* in_lanes,
                 global float* by_atomics) {
    local float part[16];
    int me = get_local_id(0);
    part[me] = 0;
    for (int i = me; i < n; i += 16) {
        part[me] += x[i];
        add(by_atomics, x[i]);
    }
    for (int gap = 8; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap) part[me] += part[me + gap];
    }
    if (me > 0) return;
    float sum = 0, tail = 0;
    float4 lanes = 0;
    for (int i = 0; i < n; ++i) sum += x[i];
    for (int i = 0; i < n / 4; ++i) lanes += vload4(i, x);
    for (int i = n / 4 * 4; i < n; ++i) tail += x[i];
    *in_order = sum;
    *in_tree = part[0];
    *in_lanes = dot(lanes, (float4)(1.0f)) + tail;
})");
        std::string text = "source = 'sums.cl'\nglobal = [16]\nlocal = [16]\n" + head + "\nargs.n = 16384\n";
        for (const char* name : {"in_order", "in_tree", "in_lanes", "by_atomics"}) {
            text += fmt::format("args.{} = {{ shape = 1, role = 'inout', fill = 0{} }}\n", name, keys);
        }
        write("sums.toml", text + variants);
    }

    /// For right variants, and then as many that drop the last term.
    void expectOnlyDroppedTermsToFail(const std::vector<std::string>& contents) const {
        std::string variants = read("sums.toml");
        for (const int n : {16384, 16383}) {
            for (std::size_t index = 0; index < contents.size(); ++index) {
                variants += fmt::format("[variants.v{}_{}]\nargs.n = {}\nargs.x = {{ shape = 16384, {} }}\n", n, index,
                                        n, contents[index]);
            }
        }
        write("sums.toml", variants);
        for (const RunResult& result : run("sums.toml", 1)) {
            const bool dropsTerm = result.variant.starts_with("v16383");
            EXPECT_EQ(wrongOutputsOf(result).size(), dropsTerm ? 4 : 0) << result.variant;
            for (const OutputComparison& output : result.outputs) {
                EXPECT_THAT(output.explanations, Each(testing::Field(&Explanation::id, Not("float-noise"))));
            }
        }
    }
};

TEST_F(DerivedTolerance, PassesEveryOrderAndNoDroppedTermAgainstAReferenceInFloat) {
    write("sum.py", R"(import numpy as np
def reference(args):
    for name in "in_order", "in_tree", "in_lanes", "by_atomics":
        args.output(name)[0] = np.cumsum(args.input("x").astype(np.float32), dtype="f4")[-1]
)");
    writeSums("reference = 'sum.py'", "", "");
    expectOnlyDroppedTermsToFail({"range = [0, 1]", "range = [-1, 1]", "fill = 0.1", "fill = 'iota'"});

    write("sum.cpp", R"(#include <clcheck/reference.hpp>
void reference(clcheck::Args& args) {
    const auto x = args.input<float>("x");
    float sum = 0.f;
    for (std::size_t i = 0; i < x.size(); ++i) sum += x[i];
    for (const char* name : {"in_order", "in_tree", "in_lanes", "by_atomics"}) args.output<float>(name)[0] = sum;
})");
    writeSums("reference = 'sum.cpp'", "", "");
    // The last term is a tenth of what the fixed limit allows.
    std::string values = "values = [";
    for (int index = 1; index < 16384; ++index) {
        values += "0.5, ";
    }
    expectOnlyDroppedTermsToFail({"fill = 0.1", values + "0.008]"});
}

TEST_F(DerivedTolerance, JudgesExpectedValuesWhetherTheyWereSummedExactlyOrInFloat) {
    writeSums("", ", expected = 1638.4", "");
    expectOnlyDroppedTermsToFail({"fill = 0.1"});

    writeSums("args.x = { shape = 16384, fill = 0.1 }", ", expected = 1638.1471", "");
    const ProcessResult passed = shell("clcheck run --json results.json sums.toml");
    EXPECT_EQ(passed.status, 0) << passed.output;
    EXPECT_THAT(passed.output, AllOf(HasSubstr("tolerance of `in_tree`"), HasSubstr("a sum of 16,384 terms")));
    const RunResult result = results().at(0);
    EXPECT_THAT(outputOf(result, "in_tree").tolerance, HasSubstr("derived for each element"));
    EXPECT_THAT(outputOf(result, "in_tree").toleranceReason, HasSubstr("gives 1638.40002 for in_tree[0]"));
    // It is the expected value, so nothing more was run for it.
    EXPECT_EQ(outputOf(result, "in_order").toleranceReason, "");

    writeSums("args.x = { shape = 16384, fill = 0.1 }", ", expected = 1638.4, tolerance = { abs = 0.1 }", "");
    EXPECT_THAT(wrongOutputsOf(run("sums.toml", 1).at(0)), ElementsAre("in_order", "by_atomics"));
}

TEST_F(DerivedTolerance, FailsLostDigitsAndPassesTheStableForms) {
    write("digits.cl", R"(kernel void digits(global const float* x, global const float* angle, global float* one_pass,
        global float* two_passes, global float* versine, global float* stable_versine, global float* count,
        global half* scratch, global float* in_half) {
    int row = get_global_id(0);
    global const float* own = x + 4096 * row;
    float sum = 0, squares = 0, spread = 0, counter = 16777216.0f;
    vstore_half(0.0f, row, scratch);
    for (int i = 0; i < 4096; ++i) {
        sum += own[i];
        squares += own[i] * own[i];
        counter += 1;
        vstore_half(vload_half(row, scratch) + (own[i] - 100), row, scratch);
    }
    float mean = sum / 4096;
    for (int i = 0; i < 4096; ++i) spread += (own[i] - mean) * (own[i] - mean);
    one_pass[row] = squares / 4096 - mean * mean;
    two_passes[row] = spread / 4096;
    versine[row] = 1 - cos(angle[row]);
    stable_versine[row] = 2 * sin(angle[row] / 2) * sin(angle[row] / 2);
    count[row] = counter;
    in_half[row] = vload_half(row, scratch);
})");
    write("digits.py", R"(import numpy as np
def reference(args):
    x, angle = args.input("x").astype(float), args.input("angle").astype(float)
    args.output("one_pass")[...] = args.output("two_passes")[...] = x.var(axis=1)
    args.output("versine")[...] = args.output("stable_versine")[...] = 2 * np.sin(angle / 2) ** 2
    args.output("count")[...] = 2**24 + 4096
    args.output("in_half")[...] = (x - 100).sum(axis=1)
)");
    std::string text = R"(source = "digits.cl"
reference = "digits.py"
global = [4]
[args]
x = { shape = [4, 4096], range = [98, 102] }
angle = { shape = 4, range = [0.005, 0.01] }
scratch = { shape = 4, role = "scratch" }
)";
    for (const char* name : {"one_pass", "two_passes", "versine", "stable_versine", "count", "in_half"}) {
        text += fmt::format("{} = {{ shape = 4, role = 'out' }}\n", name);
    }
    write("digits.toml", text);
    const RunResult result = run("digits.toml", 1).at(0);
    EXPECT_THAT(wrongOutputsOf(result), ElementsAre("one_pass", "versine", "count", "in_half"));
    EXPECT_THAT(outputOf(result, "one_pass").toleranceReason, HasSubstr("which is right; as it is, it loses"));
}

TEST_F(DerivedTolerance, ALengthThatIsAnArgumentExcusesNoLostDigitsAndNoiseAloneIsNoMismatch) {
    write("norm.cl", R"(float over(float sum, int count) { return sum / count; }
kernel void norm(global const float* x, int n, global float* one_pass, global float* two_passes) {
    const int length = n, start = n * get_global_id(0);
    x += start, one_pass += start, two_passes += start;
    float sum = 0, squares = 0, spread = 0;
    for (int i = 0; i < n; ++i) sum += x[i], squares += x[i] * x[i];
    float mean = over(sum, length), variance = squares / convert_float(n) - mean * mean;
    for (int i = 0; i < n; ++i) spread += (x[i] - mean) * (x[i] - mean);
    for (int i = 0; i < n; ++i) {
        one_pass[i] = (x[i] - mean) * rsqrt(fabs(variance) + 1e-5f);
        two_passes[i] = (x[i] - mean) * rsqrt(spread / n + 1e-5f);
    }
})");
    write("norm.py", R"(def reference(args):
    x = args.input("x").astype(float)
    x -= x.mean(axis=1, keepdims=True)
    args.output("one_pass")[...] = args.output("two_passes")[...] = x / (x.var(axis=1, keepdims=True) + 1e-5) ** 0.5
)");
    write("norm.toml", R"(source = "norm.cl"
reference = "norm.py"
global = [4]
args.n = 4096
args.one_pass = { shape = [4, 4096], role = "out" }
args.two_passes = { shape = [4, 4096], role = "out" }
variants.large_mean.args.x = { shape = [4, 4096], range = [299, 301] }
variants.constant.args.x = { shape = [4, 4096], fill = 0.1 }
)");
    for (const RunResult& result : run("norm.toml", 1)) {
        EXPECT_EQ(wrongOutputsOf(result), std::vector<std::string>(result.variant == "constant" ? 0 : 1, "one_pass"));
    }
}

TEST_F(DerivedTolerance, ShowsADroppedTermInHalfThatTheFixedLimitWouldPass) {
    write("rows.cl", R"(kernel void rows(global const half* x, global half* sums, int n) {
    int row = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < n; ++i) sum += vload_half(row * 1024 + i, x);
    vstore_half(sum, row, sums);
})");
    write("rows.py",
          "def reference(args):\n    args.output('sums')[...] = args.input('x').astype(float).sum(axis=1)\n");
    write("rows.toml", R"(source = "rows.cl"
reference = "rows.py"
global = [8]
args.x = { shape = [8, 1024], range = [0.4, 0.5] }
args.sums = { shape = 8, role = "out" }
variants.whole.args.n = 1024
variants.short.args.n = 1023
)");
    const auto runs = run("rows.toml", 1);
    EXPECT_THAT(runs.at(0).findings, IsEmpty());
    EXPECT_EQ(runs.at(1).outputs.at(0).mismatches, 8);
    EXPECT_THAT(runs.at(1).outputs.at(0).toleranceReason, HasSubstr("is not the cause"));
}

TEST_F(DerivedTolerance, NeverRoundsARightValueIntoAPass) {
    write("fit.cl", R"(kernel void fit(float value, global half* narrow, global uchar* byte, global float* whole) {
    vstore_half(value, 0, narrow);
    *byte = (int)value & 255;
    *whole = 16777216;
})");
    write("fit.py", R"(import numpy as np
def reference(args):
    value = np.array([args.scalar("value")])
    args.output("narrow")[...] = value
    args.output("byte")[...] = 1000 + value
    args.output("byte")[...] = value if args.param("raw") else value.astype(int) % 256
    args.output("whole")[0] = 2**24 + args.param("raw")
)");
    write("fit.cpp", R"(#include <clcheck/reference.hpp>
void reference(clcheck::Args& args) {
    args.output<clcheck::Half>("narrow")[0] = args.scalar<float>("value");
    args.output<std::uint8_t>("byte")[0] = static_cast<int>(args.scalar<float>("value"));
    args.output<float>("whole")[0] = 16777216;
})");
    write("fit.toml", R"(source = "fit.cl"
global = [1]
params.raw = 0
[args]
narrow = { shape = 1, role = "out" }
byte = { shape = 1, role = "out" }
whole = { shape = 1, role = "out" }
[variants]
held = { reference = "fit.py", args.value = 300 }
fraction = { reference = "fit.py", args.value = 2.5, params.raw = 1 }
large = { reference = "fit.py", args.value = 70000 }
tiny = { reference = "fit.py", args.value = 1e-9 }
compiled_large = { reference = "fit.cpp", args.value = 70000 }
compiled_tiny = { reference = "fit.cpp", args.value = 1e-9 }
[variants.listed.args]
value = 0
narrow = { role = "out", expected = [1e-9] }
whole = { role = "out", expected = [16777217] }
)");
    const auto runs = run("fit.toml", 1);
    ASSERT_EQ(runs.size(), 7);
    EXPECT_THAT(runs[0].findings, IsEmpty());
    EXPECT_THAT(wrongOutputsOf(runs[1]), ElementsAre("byte", "whole"));
    for (std::size_t index = 2; index < 6; ++index) {
        EXPECT_THAT(wrongOutputsOf(runs[index]), ElementsAre("narrow")) << runs[index].variant;
    }
    EXPECT_THAT(wrongOutputsOf(runs[6]), ElementsAre("narrow", "whole"));
}

TEST_F(DerivedTolerance, SaysWhereNoneCanBeDerived) {
    write("pair.cl", R"(typedef struct { float gain, offset; } Line;
kernel void apply(global const Line* line, global float* out) { *out = line->gain + line->offset; })");
    write("pair.toml", R"(source = "pair.cl"
global = [1]
args.line = { values = [1, 2] }
args.out = { role = "out", expected = [3.0001] }
)");
    EXPECT_THAT(shell("clcheck run pair.toml").output,
                HasSubstr("no tolerance could be derived, since `line` has floats in a struct"));

    write("pair.cl", R"(kernel void apply(global const float* line, global float* out) {
    ushort bits;
    vstore_half(line[0] + line[1], 0, (half*)&bits);
    *out = vload_half(0, (half*)&bits);
})");
    EXPECT_THAT(shell("clcheck run pair.toml").output, HasSubstr("it casts a pointer between floats and integers"));
}

}  // namespace
}  // namespace clcheck
