#include "project.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// Forms of scale.cl. They share a file, since each build takes time.
class KernelAsReference : public Project {
protected:
    KernelAsReference() {
        write("forms.cl", R"(kernel void in_fours(global const int4* src, global int4* dst, int factor, int n) {
    if (get_global_id(0) < n) dst[get_global_id(0)] = src[get_global_id(0)] * factor;
}
kernel void adds(global const int* in, global int* out, int gain, int count) {
    if (get_global_id(0) < count) out[get_global_id(0)] = in[get_global_id(0)] + gain;
}
kernel void overruns(global const int* src, global int* dst, int factor, int n) {
    if (get_global_id(0) < n) dst[get_global_id(0)] = src[get_global_id(0) + 1] * factor;
}
kernel void narrow(global const int* src, global uchar* dst, int factor, int n) {
    if (get_global_id(0) < n) dst[get_global_id(0)] = convert_uchar_sat(src[get_global_id(0)] * factor);
}
)");
    }

    void writeCase(const std::string& reference, const std::string& variants = "") const {
        write("forms.toml", "source = 'scale.cl'\nglobal = ['n']\n" + reference + R"(
params.n = 8
[args]
src = { type = "int", shape = "n", range = [3, 80] }
dst = { type = "int", shape = "n", role = "out" }
factor = 3
n = "n"
)" + variants);
    }
};

auto hasNote(const std::string& text) {
    return Field(&Finding::notes, Contains(Field(&Note::message, HasSubstr(text))));
}

TEST_F(KernelAsReference, AFileGivesTheOutputsWhateverItCallsItsKernelAndParameters) {
    write("other.cl", R"(kernel void triple(global const int* in, global int* out, int gain, int count) {
    if (get_global_id(0) < count) out[get_global_id(0)] = gain * in[get_global_id(0)];
})");
    writeCase("reference = 'other.cl'");
    EXPECT_THAT(shell("clcheck run forms.toml").output, HasSubstr("pass: correct"));

    writeCase("reference = { source = 'forms.cl', kernel = 'adds' }");
    const auto runs = run("forms.toml", 1);
    ASSERT_THAT(kindsIn(runs[0]), ElementsAre("mismatch"));
    EXPECT_THAT(runs[0].findings[0], hasNote("those of `adds` in forms.cl"));
    EXPECT_THAT(runs[0].findings[0], hasNote("by their order: `in` gets `src`, `out` gets `dst`"));
    EXPECT_EQ(runs[0].outputs[0].mismatches, 8);
}

TEST_F(KernelAsReference, ItMayHaveWiderOrNarrowerFloats) {
    write("third.cl", R"(#define I get_global_id(0)
kernel void in_float(global const float* x, global float* y) { y[I] = x[I] / 3; }
kernel void in_half(global const half* x, global half* y) { vstore_half(vload_half(I, x) / 3, I, y); }
kernel void roughly(global const float* x, global float* y) { y[I] = x[I] * 0.33f; }
)");
    const auto writeThirds = [&](const std::string& kernel, const std::string& type, const std::string& reference) {
        write("third.toml", "source = 'third.cl'\nglobal = [64]\nkernel = '" + kernel + "'\nreference.kernel = '" +
                                reference + "'\nargs.x = { shape = 64, type = '" + type +
                                "' }\nargs.y = { shape = 64, role = 'out', type = '" + type + "' }\n");
    };
    writeThirds("in_half", "half", "in_float");
    EXPECT_THAT(run("third.toml", 0).at(0).findings, IsEmpty());
    writeThirds("in_float", "float", "in_half");
    EXPECT_THAT(run("third.toml", 0).at(0).outputs.at(0).toleranceReason, HasSubstr("the fixed one of `half`"));
    writeThirds("roughly", "float", "in_half");
    EXPECT_THAT(run("third.toml", 1).at(0).findings, ElementsAre(hasNote("the fixed one of `half`")));
}

TEST_F(KernelAsReference, AVariantHasItsOwnLaunchAndTheInputsOfTheOther) {
    writeCase("reference = { variant = 'plain' }", R"([variants.plain]
[variants.in_fours]
source = "forms.cl"
kernel = "in_fours"
global = ["n / 4"]
seed = 7
params.n = 12
args.src = { type = "int4", shape = "n / 4", range = [100, 200] }
args.dst = { type = "int4", shape = "n / 4", role = "out" }
args.factor = 5
args.n = "n / 4"
[variants.pitched]
global = [16]
args.src = { type = "int", values = [1, 2, 3, 4, 5] }
args.dst = { type = "int", shape = [1, 5], pitch = 7, role = "out" }
args.n = 5
)");
    const auto runs = run("forms.toml", 0);
    // Nothing says that the reference itself is right.
    EXPECT_FALSE(runs[0].outputs[0].excerpt->hasExpected);
    EXPECT_TRUE(runs[1].outputs[0].excerpt->hasExpected);
    EXPECT_TRUE(runs[2].outputs[0].excerpt->hasExpected);
    EXPECT_THAT(run("forms.toml --variant in_fours --set n=20 --seed 3", 0)[0].findings, IsEmpty());
}

TEST_F(KernelAsReference, OneCellOfAMatrixServesTheOthers) {
    writeCase("reference = { variant = 'default/factor=3' }\noptions = '-DFACTOR=${factor}'",
              "[matrix]\nfactor = [2, 3]\nsize = [4, 8]\n[variants.default]\nargs.factor = 'factor'\n");
    const auto runs = run("forms.toml", 1);
    ASSERT_EQ(runs.size(), 4);
    EXPECT_THAT(runs[1].findings, ElementsAre(hasNote("'default/factor=3/size=8'; `factor` is 3 there, and 2 here")));
    EXPECT_THAT(runs[3].findings, IsEmpty());
}

TEST_F(KernelAsReference, AFaultInItFailsTheVariantThatExpectsSuchAFault) {
    writeCase("reference = { source = 'forms.cl', kernel = 'overruns' }\nexpect = ['out-of-bounds']");
    const auto runs = run("forms.toml", 1);
    ASSERT_THAT(kindsIn(runs[0]), ElementsAre("out-of-bounds", "unchecked"));
    EXPECT_EQ(runs[0].findings[0].location.file, "forms.cl");
    EXPECT_EQ(runs[0].findings[0].location.line, 8);
    EXPECT_THAT(runs[0].findings[0], hasNote("this is in the reference"));
    EXPECT_EQ(runs[0].findings[1].rule, Rule::FaultyReference);
    EXPECT_FALSE(runs[0].outputs[0].excerpt->hasExpected);
}

TEST_F(KernelAsReference, AValueThatTheOutputCannotHoldIsNoMatch) {
    writeCase("reference = { variant = 'wide' }", R"([variants.wide]
[variants.narrow]
source = "forms.cl"
kernel = "narrow"
args.dst = { type = "uchar", shape = "n", role = "out" }
)");
    EXPECT_TRUE(run("forms.toml --variant narrow", 0)[0].outputs[0].excerpt->hasExpected);
    const auto runs = run("forms.toml --variant narrow --set args.factor=100", 1);
    EXPECT_THAT(runs[0].findings,
                ElementsAre(AllOf(Field(&Finding::kind, Kind::Mismatch), hasNote("`uchar` cannot hold"))));
}

TEST_F(KernelAsReference, AKernelIsNotCalledCorrectForAgreeingWithItself) {
    writeCase("reference = './scale.cl'");
    EXPECT_THAT(shell("clcheck run forms.toml").output, HasSubstr("pass: no fault found"));
}

TEST_F(KernelAsReference, ItKeepsTheParamsOnWhichNoInputDepends) {
    writeCase("reference = { variant = 'plain' }\nlocal = ['group']\nparams.group = 1",
              "[variants.plain]\n[variants.grouped]\nparams.group = 4\n[variants.longer]\nparams.n = 9\n");
    const auto runs = run("forms.toml", 0);
    EXPECT_TRUE(runs[1].outputs[0].excerpt->hasExpected);
    EXPECT_FALSE(runs[2].outputs[0].excerpt->hasExpected);
    EXPECT_THAT(runs[2].findings, ElementsAre(Field(&Finding::message, HasSubstr("runs just what this one does"))));
}

TEST_F(KernelAsReference, OneThatDoesNotFitIsRefused) {
    write("broken.cl", "kernel void broken() { int; = }");
    for (const auto& [reference, variants, message] : std::vector<std::array<std::string, 3>>{
             {"{ variant = 'plian' }", "[variants.plain]",
              "forms.toml:3: variant: there is no variant 'plian'; did you mean 'plain'?"},
             {"{ variant = 'default/tile=4' }", "", "the matrix of 'default' has no 'tile=4'"},
             {"{ variant = 'plain', kernel = 'adds' }", "[variants.plain]", "give either 'variant', or"},
             {"'missing.cl'", "", "there is no file 'missing.cl'"},
             {"'forms.cl'", "", "forms.toml:3: forms.cl has no kernel 'scale'"},
             {"'broken.cl'", "", "the reference, broken.cl, does not build:\nbroken.cl:1:"},
             {"{ variant = 'small' }",
              "[variants.small]\nglobal = [4]\nargs.src = { type = 'int', shape = 4 }\nargs.n = 4\n[variants.large]",
              "src: the reference's buffer holds 4 numbers, and that of the variant which it is for holds 8"}}) {
        writeCase("reference = " + reference, variants);
        const ProcessResult result = shell("clcheck run forms.toml");
        EXPECT_EQ(result.status, 2) << reference;
        EXPECT_THAT(result.errors, HasSubstr(message));
    }
}

TEST_F(KernelAsReference, ASavedFailureKeepsIt) {
    writeCase("reference = { variant = 'plain' }", R"([variants.plain]
[variants.in_fours]
source = "forms.cl"
kernel = "in_fours"
args.n = "n / 4"
allow = ["unwritten-output"]
)");
    ASSERT_EQ(shell("mkdir saved && clcheck explore forms.toml --variant in_fours --save saved/tail.toml").status, 1);
    EXPECT_THAT(kindsIn(run("saved/tail.toml", 1)[0]), Contains("mismatch"));
}

class VariantsWithoutReference : public KernelAsReference {
protected:
    static constexpr auto adds = R"([variants.adds]
source = "forms.cl"
kernel = "adds"
args = { in = "src", out = "dst", gain = 3, count = "n" }
)";
};

TEST_F(VariantsWithoutReference, TwoThatDisagreeAreBothWarnedOfAlsoWhenOneIsSelected) {
    writeCase("", std::string("[variants.plain]\n") + adds);
    const auto runs = run("forms.toml", 0);
    EXPECT_THAT(runs[0].findings,
                ElementsAre(Field(&Finding::message,
                                  HasSubstr("8 of 8 elements of `dst` (100%) differ from what 'adds' gives"))));
    EXPECT_THAT(runs[1].findings, ElementsAre(Field(&Finding::rule, Rule::VariantsDiffer)));
    EXPECT_THAT(kindsIn(run("forms.toml --variant adds --strict", 1)[0]), ElementsAre("suspicious"));

    writeCase("allow = ['suspicious/variants-differ']", std::string("[variants.plain]\n") + adds);
    EXPECT_THAT(run("forms.toml --strict", 0)[0].findings, IsEmpty());
}

TEST_F(VariantsWithoutReference, OfThreeOnlyTheOddOneOutIsWarnedOf) {
    writeCase("", std::string(adds) + "[variants.plain]\n[variants.grouped]\nlocal = [4]\n");
    const auto runs = run("forms.toml", 0);
    EXPECT_THAT(runs[0].findings, ElementsAre(hasNote("differs from 'grouped' too")));
    EXPECT_THAT(runs[1].findings, IsEmpty());
    EXPECT_THAT(runs[2].findings, IsEmpty());
}

TEST_F(VariantsWithoutReference, AFaultyOneAndOneWithOtherNumbersAreLeftOut) {
    writeCase("", R"([variants.plain]
[variants.other_factor]
local = [4]
args.factor = 4
[variants.overruns]
source = "forms.cl"
kernel = "overruns"
)");
    const auto runs = run("forms.toml", 1);
    EXPECT_THAT(runs[0].findings, IsEmpty());
    EXPECT_THAT(kindsIn(runs[2]), ElementsAre("out-of-bounds"));
}

}  // namespace
}  // namespace clcheck
