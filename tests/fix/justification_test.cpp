// Patches that would pass the case's own input, and are wrong or no better than another.

#include "fix_project.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

class FixJustification : public FixCommand {
protected:
    /// `rest` has the launch and the arguments.
    void writeKernel(const std::string& kernel, const std::string& rest) const {
        write("k.cl", kernel);
        write("k.toml", "source = 'k.cl'\n" + rest);
    }

    /// A kernel for each of two shifts, which share a macro for it.
    void writeShifts(const std::string& variants) const {
        write("shift.h", "#define SHIFT 2\n");
        writeKernel(R"(#include "shift.h"
kernel void quarter(global const int* src, global int* dst) { dst[0] = src[0] >> SHIFT; }
kernel void eighth(global const int* src, global int* dst) { dst[0] = src[0] >> SHIFT; dst[1] = src[1] >> SHIFT; })",
                    "global = [1]\n[variants.eighth]\nkernel = 'eighth'\n"
                    "args = { src = { values = [800, 99] }, dst = { role = 'out', expected = [100, 12] } }\n" +
                        variants);
    }

    static constexpr const char* picture = R"(kernel void k(global int* dst, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    dst[INDEX] = 1;
})";
};

TEST_F(FixJustification, AFactorComesFromTheScalarAndNotFromItsValue) {
    write("k.cpp", R"(#include <clcheck/reference.hpp>
void reference(clcheck::Args& args) {
    for (int i = 0; i < 4; ++i) args.output<float>("dst")[i] = (i + 1) * args.scalar<float>("dt") / 2;
})");
    writeKernel(
        "kernel void k(global float* dst, float dt) { dst[get_global_id(0)] = (float)(get_global_id(0) + 1); }",
        "reference = 'k.cpp'\nglobal = [4]\nlocal = [4]\n[args]\ndst = { shape = 4, role = 'out' }\ndt = 0.3\n");
    const Fix fix = search("k.toml --apply", 0);
    EXPECT_THAT(fix.testedOn, HasSubstr("on 2 other inputs, which varied `dt`. Not varied: the sizes."));
    EXPECT_EQ(shell("clcheck run k.toml --set args.dt=0.5").status, 0) << read("k.cl");
}

TEST_F(FixJustification, AGuardComesFromTheCasesExpressions) {
    writeKernel(picture, R"toml(options = "-DINDEX=y*(width/3)+x"
global = ["round_up(width / 3, 4)", "round_up(height / 3, 4)"]
local = [4, 4]
[params]
width = { value = 9, choices = [9, 15] }
height = { value = 9, choices = [9, 6] }
[args]
dst = { shape = ["height / 3", "width / 3"], role = "out" }
width = "width"
height = "height"
)toml");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    if (x >= width / 3 || y >= height / 3) return;"));
}

TEST_F(FixJustification, TheIndexSaysWhichOfTwoEqualSidesIsWhich) {
    writeKernel(picture, R"(options = "-DINDEX=y*width+x"
global = [4, 4]
local = [4, 4]
[args]
dst = { shape = [3, 3], role = "out" }
width = 3
height = 3
)");
    const Fix fix = search("k.toml", 0);
    EXPECT_THAT(fix.patch, HasSubstr("+    if (x >= width || y >= height) return;"));
    EXPECT_THAT(fix.testedOn, HasSubstr("Not varied: the sizes, `height` and `width`."));
}

TEST_F(FixJustification, OfTwoBoundsThatNothingTellsApartNeitherIsApplied) {
    const std::string kernel =
        "kernel void k(global int* dst, int count, int gain) {\n    int i = get_global_id(0);\n    dst[i] = 1;\n}";
    writeKernel(kernel, "global = [8]\nlocal = [8]\n[args]\ndst = { shape = 6, role = 'out' }\ncount = 6\ngain = 6\n");
    const Fix fix = search("k.toml --apply", 1);
    EXPECT_THAT(fix.testedOn, HasSubstr("Two edits cannot be told apart"));
    EXPECT_THAT(fix.left, testing::UnorderedElementsAre(testing::Field(&Note::message, HasSubstr("i >= count")),
                                                        testing::Field(&Note::message, HasSubstr("i >= gain"))));
    EXPECT_EQ(read("k.cl"), kernel);
}

TEST_F(FixJustification, OfTwoOperandsThatNothingTellsApartNeitherIsApplied) {
    writeKernel("kernel void k(global int* dst, int a, int b, int c) { dst[0] = 100 * c + a * b; dst[1] = c; }",
                "global = [1]\n[args]\ndst = { role = 'out', expected = [249, 7] }\na = 7\nb = 7\nc = 2\n");
    const Fix fix = search("k.toml", 1);
    EXPECT_THAT(fix.testedOn, HasSubstr("Two edits cannot be told apart"));
    EXPECT_EQ(fix.patch, "");
}

TEST_F(FixJustification, NoGuardTakesThePlaceOfTheWork) {
    for (const char* body : {"dst[n + i] = src[i];", "dst[i] = src[n / 2 + i];", "dst[i] = src[i] / (n - 4);"}) {
        writeCase(body);
        ASSERT_EQ(shell("sed -i 's/\"out\"/\"inout\"/' k.toml").status, 0);
        EXPECT_EQ(search("k.toml", 1).patch, "") << body;
    }
}

TEST_F(FixJustification, AnOutputThatIsNotComparedKeepsItsWorkToo) {
    writeKernel("kernel void k(global int* dst, global int* acc, int n) {\n    dst[0] = -n;\n    acc[n] = 1;\n}",
                "global = [1]\n[args]\ndst = { role = 'out', expected = [3] }\nacc = { shape = 2, role = 'inout' }\n"
                "n = 3\n");
    EXPECT_EQ(search("k.toml", 1).patch, "");
}

TEST_F(FixJustification, ALoopThatGoesOneTooFarNeedsNoReference) {
    writeCase("    int sum = 0;\n    for (int j = i; j <= n; ++j) sum += src[j];\n    dst[i] = sum;");
    EXPECT_THAT(search("k.toml", 0).patch, HasSubstr("+    for (int j = i; j < n; ++j)"));
}

TEST_F(FixJustification, AnAtomicThatLeavesAPlainReadRacingIsNoFix) {
    writeCase(
        "    local int tile[4];\n    tile[i] = src[i];\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    tile[i] += i > 0 ? tile[i - 1] : 0;\n    barrier(CLK_LOCAL_MEM_FENCE);\n    dst[i] = tile[i];");
    EXPECT_EQ(search("k.toml", 1).patch, "");
}

TEST_F(FixJustification, AnotherVariantStaysRight) {
    writeShifts(
        "[variants.quarter]\nkernel = 'quarter'\n"
        "args = { src = { values = [40] }, dst = { role = 'out', expected = [10] } }\n");
    static_cast<void>(shell("clcheck fix k.toml --apply --budget 3000 --verbose > log"));
    EXPECT_THAT(read("log"), HasSubstr("breaks the variant 'quarter'"));
    EXPECT_EQ(read("shift.h"), "#define SHIFT 2\n");
    EXPECT_EQ(shell("clcheck run k.toml --variant quarter").status, 0);
}

TEST_F(FixJustification, CodeOfAKernelThatNoVariantRunsIsNotChanged) {
    writeShifts("");
    const Fix fix = search("k.toml --apply", 1);
    EXPECT_THAT(fix.patch, HasSubstr("+#define SHIFT 3"));
    EXPECT_THAT(fix.testedOn, HasSubstr("also changes code of `quarter`, which no variant runs"));
    EXPECT_EQ(read("shift.h"), "#define SHIFT 2\n");
}

}  // namespace
}  // namespace clcheck
