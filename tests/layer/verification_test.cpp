#include <fmt/core.h>

#include "exec_fixture.hpp"
#include "layer/objects/binary_sources.hpp"

namespace clcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string updating(const std::string& statements) {
    return "kernel void k(global int* a, global int* b) { const int i = get_global_id(0); " + statements + " }";
}

std::string updatingImage(const std::string& statements) {
    return "kernel void k(read_only image2d_t a, write_only image2d_t b) { const int2 at = (int2)(get_global_id(0), "
           "get_global_id(1)); int4 pixel = read_imagei(a, at); " +
           statements + " write_imagei(b, at, pixel); }";
}

class Verification : public Exec {
protected:
    /// Makes a checked kernel that is wrong on any driver: the layer is told that a binary has another source.
    /// Tests share the cache, so each needs a `plain` of its own.
    std::string binaryWithFalseSource(const std::string& plain, const std::string& checked) {
        EXPECT_EQ(runProcess({LAYER_HOST, "save-binary", plain, path("binary")}).status, 0);
        layer::rememberSource(readFile(path("binary")), {{.path = path("false.cl"), .text = checked}});
        return path("binary");
    }

    ExecResult expectPlainResult(const Words& scenario, const Words& options = {}) {
        Words alone{LAYER_HOST};
        alone.insert(alone.end(), scenario.begin(), scenario.end());
        ExecResult result = exec(scenario, options);
        EXPECT_EQ(result.status, 0) << result.errors;
        EXPECT_EQ(result.output, runProcess(alone).output);
        EXPECT_THAT(result.lastLine(), HasSubstr("6 launches checked"));
        return result;
    }
};

TEST_F(Verification, AWrongCheckedKernelIsReportedOnceAndNeverChangesTheResult) {
    const std::string binary = binaryWithFalseSource(updating("b[i] = a[i] + 1; a[i] *= 2;"),
                                                     updating("b[i] = a[i] + 1; a[i] *= i == 9 ? 3 : 2;"));
    const ExecResult result = expectPlainResult({"update", binary});
    EXPECT_THAT(result.findings(), ElementsAre("warning suspicious:1 x1"));
    EXPECT_THAT(result.errors, HasSubstr("element 9 has 532 when plain and 798 when checked"));
    expectPlainResult({"update", binary, "gated"});
    EXPECT_EQ(exec({"update", binary}, {"--strict"}).status, 1);
}

TEST_F(Verification, ImagesAreComparedToo) {
    const std::string binary = binaryWithFalseSource(updatingImage("pixel += 2;"), updatingImage("pixel += 7;"));
    const ExecResult result = expectPlainResult({"update-image", binary}, {"--checks=suspicious"});
    EXPECT_THAT(result.findings(), ElementsAre("warning suspicious:1 x1"));
}

TEST_F(Verification, OnlyExactKeepsTheLastBitsOfFloats) {
    const std::string binary =
        binaryWithFalseSource("kernel void k(global float* a, global float* b) { b[get_global_id(0)] = 1.0f; }",
                              "kernel void k(global float* a, global float* b) { b[get_global_id(0)] = 1.0000001f; }");
    const ExecResult usual = exec({"update", binary});
    EXPECT_THAT(usual.findings(), IsEmpty());
    EXPECT_THAT(usual.output, HasSubstr(fmt::format(" {} ", 0x3f800001)));
    EXPECT_THAT(expectPlainResult({"update", binary}, {"--exact"}).findings(), IsEmpty());
    EXPECT_THAT(expectPlainResult({"update", binary, "gated"}, {"--exact"}).findings(), IsEmpty());
}

TEST_F(Verification, AKernelPrintsOnce) {
    const std::string source = updating(R"(if (i == 3) printf("%s %d\n", "seen", b[i]++);)");
    for (const Words& options : {Words{}, Words{"--exact"}}) {
        const ExecResult result = expectPlainResult({"update", source}, options);
        EXPECT_THAT(result.output, testing::StartsWith("seen 259\nseen 260\n"));
        EXPECT_THAT(result.findings(), IsEmpty());
    }
}

TEST_F(Verification, AStoredAddressIsNoDifference) {
    const ExecResult result = exec({"update", updating("b[i] = (int)(ulong)a;")});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.findings(), IsEmpty());
}

TEST_F(Verification, ExactSaysWhenItCannotHold) {
    const std::string source = updating("if (a[i] < 0) *(global int*)(ulong)a[i] = 0; b[i] += 3;");
    EXPECT_THAT(expectPlainResult({"update", source}).findings(), IsEmpty());
    EXPECT_THAT(expectPlainResult({"update", source}, {"--exact"}).findings(), ElementsAre("warning unchecked:1 x6"));
}

TEST_F(Verification, ExactStillMakesFaultsHarmless) {
    const ExecResult result = exec({"overrun", "2"}, {"--exact"});
    EXPECT_THAT(result.findings(), ElementsAre(errorAt("store", "out-of-bounds", 2)));
    EXPECT_THAT(result.output, testing::Not(HasSubstr(" 62 63 64 96 ")));
}

TEST_F(Verification, AScreenedLaunchOnAnAliasedImageIsAppliedOnce) {
    // The warning makes the screening pass ask for a second run.
    const std::string warning = "const int count = 32 + get_global_id(0); if ((1 << count) == 3) return;";
    const std::string onBuffer = "kernel void k(read_only image1d_buffer_t a, global int* b) { " + warning +
                                 " b[get_global_id(0)] = read_imagei(a, (int)get_global_id(0)).x + 1; }";
    for (const Words& scenario :
         {Words{"update-image", updatingImage(warning + "pixel += 1;")}, Words{"update-through-image", onBuffer}}) {
        const ExecResult result = expectPlainResult(scenario, {"--checks=suspicious"});
        EXPECT_EQ(result.output, "the sum is 24576\n");
        EXPECT_THAT(result.findings(), ElementsAre(HasSubstr("warning suspicious")));
    }
}

}  // namespace
}  // namespace clcheck
