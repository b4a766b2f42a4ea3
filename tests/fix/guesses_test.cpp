// Patches for which only a coincidence of values speaks, or nothing at all.

#include "fix_project.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

class FixGuesses : public FixCommand {
protected:
    /// `body` has the id `i`. `rest` has the launch, and ends in [args].
    void writeKernel(const std::string& scalars, const std::string& body, const std::string& rest) const {
        write("k.cl", "kernel void k(global const float* src, global float* dst" + scalars +
                          ") {\n    int i = get_global_id(0);\n    " + body + "\n}\n");
        write("k.toml", "source = 'k.cl'\nreference = 'k.cpp'\n" + rest + "\ndst = { shape = 6, role = 'out' }\n");
    }

    void writeReference(const std::string& body, const std::string& name = "k.cpp") const {
        write(name,
              "#include <clcheck/reference.hpp>\nvoid reference(clcheck::Args& args) {\n"
              "auto src = args.input<float>(\"src\");\nauto dst = args.output<float>(\"dst\");\n" +
                  body + "\n}");
    }

    void expectNoPatch(const std::string& reason) const {
        const Fix fix = search("k.toml --apply", 1);
        EXPECT_EQ(fix.patch, "");
        EXPECT_THAT(fix.left, testing::Contains(testing::Field(&Note::message, HasSubstr(reason))));
    }
};

TEST_F(FixGuesses, AnotherVariantStaysRightForOtherScalars) {
    writeReference(R"(for (int i = 0; i < 6; ++i) dst[i] = src[i] / args.scalar<float>("g");)");
    writeReference(R"(for (int i = 0; i < 6; ++i) dst[i] = src[i] * args.scalar<float>("g");)", "mul.cpp");
    writeKernel(", float g", "dst[i] = scale(src[i], g);",
                "global = [6]\nlocal = [6]\n[args]\nsrc = { shape = 6 }\ng = 3.0");
    const std::string helper = "float scale(float v, float g) { return v * g; }\n";
    write("k.cl", helper + read("k.cl") +
                      "kernel void mul(global const float* src, global float* dst, float g) {\n"
                      "    dst[get_global_id(0)] = scale(src[get_global_id(0)], g);\n}\n");
    write("k.toml", read("k.toml") +
                        "[variants.div]\nkernel = 'k'\n"
                        "[variants.mul]\nkernel = 'mul'\nreference = 'mul.cpp'\nargs = { g = 1.0 }\n");
    static_cast<void>(shell("clcheck fix k.toml --apply --budget 3000 --verbose > log"));
    EXPECT_THAT(read("log"), HasSubstr("breaks the variant 'mul'"));
    EXPECT_THAT(read("k.cl"), testing::StartsWith(helper));
}

TEST_F(FixGuesses, AScalarThatMerelyEqualsTheSizeIsNoBound) {
    writeReference(R"(for (int i = 0; i < 6; ++i) dst[i] = src[i] * args.scalar<int>("gain");)");
    writeKernel(", int gain", "dst[i] = src[i] * gain;",
                "global = [8]\nlocal = [8]\n[args]\nsrc = { shape = 6 }\ngain = 6");
    expectNoPatch("takes `gain` for a size only because the values are equal");
}

TEST_F(FixGuesses, NeitherIsItTheEndOfALoop) {
    writeReference(R"(for (int i = 0; i < 6; ++i) {
    dst[i] = 0;
    for (int j = i; j < i + 3 && j < 7; ++j) dst[i] += src[j] * args.scalar<int>("gain");
})");
    writeKernel(", int gain",
                "float sum = 0;\n    for (int j = i; j < i + 3; ++j) sum += src[j] * gain;\n    dst[i] = sum;",
                "global = [6]\nlocal = [6]\n[args]\nsrc = { shape = 7 }\ngain = 7");
    expectNoPatch("takes `gain` for a size only because the values are equal");
}

TEST_F(FixGuesses, AScalarAtWhichTheReferenceStopsIsABound) {
    writeReference(R"(for (int i = 0; i < args.scalar<int>("n"); ++i) dst[i] = src[i];)");
    writeKernel(", int n", "dst[i] = src[i];", "global = [8]\nlocal = [8]\n[args]\nsrc = { shape = 6 }\nn = 6");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    if (i >= n) return;"));
}

TEST_F(FixGuesses, AFactorOfABoundComesFromTheCaseToo) {
    writeKernel(", int n, int gain", "dst[i] = src[i] * gain;", "");
    write("k.toml", R"toml(source = "k.cl"
global = ["round_up(n * 3, 8)"]
local = [8]
[params]
n = { value = 2, choices = [2, 5] }
[args]
src = { shape = "n * 3" }
dst = { shape = "n * 3", role = "out" }
n = "n"
gain = 3
)toml");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    if (i >= n * 3) return;"));
}

TEST_F(FixGuesses, ANumberMustFitTheOtherCellsOfTheMatrix) {
    writeReference(R"(for (int i = 0; i < 6; ++i) dst[i] = src[i] * args.param("g");)");
    writeKernel("", "dst[i] = src[i];", "global = [6]\nlocal = [6]\n[matrix]\ng = [3, 5]\n[args]\nsrc = { shape = 6 }");
    expectNoPatch("leaves 'default/g=5' with the same fault");
}

TEST_F(FixGuesses, ANumberThatEqualsAMacroIsNotOffered) {
    writeReference("for (int i = 0; i < 6; ++i) dst[i] = src[i] / 2;");
    writeKernel("", "dst[i] = src[i];", "options = '-DTAPS=2'\nglobal = [6]\nlocal = [6]\n[args]\nsrc = { shape = 6 }");
    expectNoPatch("may fit only this value of `TAPS`");
}

TEST_F(FixGuesses, AScalarThatEqualsASizeTakesThePlaceOfItsReciprocal) {
    writeReference(R"(const int cols = args.scalar<int>("cols");
for (int i = 0; i < 6; ++i) dst[i] = src[i * cols] / cols;)");
    writeKernel(", int cols", "dst[i] = src[i * cols];",
                "global = [6]\nlocal = [6]\n[args]\nsrc = { shape = [6, 8] }\ncols = 8");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    dst[i] = src[i * cols] / cols;"));
}

TEST_F(FixGuesses, AnEditMustFitOtherValuesOfASpelledOutBuffer) {
    writeReference(R"(auto cfg = args.input<float>("cfg");
for (int i = 0; i < 6; ++i) dst[i] = src[i] * cfg[1] * cfg[0] / 2;)");
    writeKernel(", constant float* cfg", "dst[i] = src[i] * cfg[1];",
                "global = [6]\nlocal = [6]\n[args]\nsrc = { shape = 6 }\ncfg = { values = [0.3, 2.0] }");
    expectNoPatch("fails on --set 'args.cfg=");
}

TEST_F(FixGuesses, AnAccumulatorStartsAtWhatIsNeutralToIt) {
    for (const auto& [step, start] : {std::pair("v *= src[j];", "1"),
                                      {"v = min(v, src[j]);", "INT_MAX"},
                                      {"if (src[j] > v) v = src[j];", "INT_MIN"},
                                      {"v = v & src[j];", "-1"}}) {
        writeCase(std::string("    int v;\n    for (int j = 0; j < n; ++j) ") + step + "\n    dst[i] = v;");
        EXPECT_THAT(search("k.toml", 0).patch, HasSubstr(std::string("+    int v = ") + start + ";")) << step;
    }
}

TEST_F(FixGuesses, ATileIsPaddedWithWhatIsNeutralToItsUse) {
    writeCase(
        "    local int tile[4];\n    if (i < 3) tile[i] = src[i];\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    int v = 1;\n    for (int j = 0; j < 4; ++j) v *= tile[j];\n    dst[i] = v;");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    else tile[i] = 1;"));
}

TEST_F(FixGuesses, NoValueIsInventedWithoutAComparison) {
    for (const char* body : {"if (i > n) dst[i] = src[i];", "int v;\nif (i > 1) v = src[i];\ndst[i] = v;",
                             "int v;\nfor (int j = 0; j < n; ++j) v = v * 31 + src[j];\ndst[i] = v;"}) {
        writeCase(body);
        expectNoPatch("would be a guess");
    }
}

TEST_F(FixGuesses, ANeutralValueDoesNotStandInForWorkThatNeverRuns) {
    for (const char* body : {"int v;\nif (i > n) v += src[i];\ndst[i] = v;",
                             "local int tile[4];\nif (i > 4) tile[i] = src[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\n"
                             "int v = 0;\nv += tile[3 - i];\ndst[i] = v;"}) {
        writeCase(body);
        EXPECT_EQ(search("k.toml", 1).patch, "") << body;
    }
}

}  // namespace
}  // namespace clcheck
