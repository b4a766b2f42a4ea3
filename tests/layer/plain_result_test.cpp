#include <fmt/core.h>

#include "exec_fixture.hpp"
#include "intercept/objects/binary_sources.hpp"
#include "tests/device_features.hpp"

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

class PlainResult : public Exec {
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

TEST_F(PlainResult, AWrongCheckedKernelNeverChangesIt) {
    const std::string binary =
        binaryWithFalseSource(updating("b[i] = a[i] + 1; a[i] *= 2;"), updating("b[i] = a[i] + 1; a[i] *= 3;"));
    for (const Words& options : {Words{}, Words{"--exact"}, Words{"--no-wait"}}) {
        EXPECT_THAT(expectPlainResult({"update", binary}, options).findings(), IsEmpty());
    }
    EXPECT_THAT(expectPlainResult({"update", binary, "blocked"}).findings(), IsEmpty());
}

TEST_F(PlainResult, NorThatOfAnImage) {
    const std::string binary = binaryWithFalseSource(updatingImage("pixel += 2;"), updatingImage("pixel += 7;"));
    EXPECT_THAT(expectPlainResult({"update-image", binary}, {"--checks=suspicious"}).findings(), IsEmpty());
}

TEST_F(PlainResult, NorThatOfSharedMemory) {
    CLCHECK_TEST_NEEDS(test::hasSharedMemory());
    const std::string binary = binaryWithFalseSource(updating("b[i] = a[i] + 5;"), updating("b[i] = a[i] + 6;"));
    EXPECT_THAT(expectPlainResult({"update-shared", binary}).findings(), IsEmpty());
}

TEST_F(PlainResult, TheCheckedKernelHasTheGroupSizeThatTheDriverChoosesForThePlainOne) {
    // The plain kernel leaves its size for the checked kernel of the next launch, which is out of bounds if it has
    // another.
    const std::string source = updating(
        "if (i == 0) { if (a[0] < 0 && a[0] != -(int)get_local_size(0)) b[1 << 20] = 0; a[0] = "
        "-(int)get_local_size(0); }");
    EXPECT_THAT(expectPlainResult({"update-any-group", source}).findings(), IsEmpty());
}

TEST_F(PlainResult, WhatTheWinnersOfAtomicsWriteCountsAsWritten) {
    expectInvisible({"claim-slots"}, 8);
}

TEST_F(PlainResult, AKernelMayWaitForTheHostWhileOthersAreEnqueued) {
    CLCHECK_TEST_NEEDS(test::isCpu());
    expectInvisible({"spin-on-host-memory"}, 2);
}

TEST_F(PlainResult, AKernelPrintsOnce) {
    const std::string source = updating(R"(if (i == 3) printf("%s %d\n", "seen", b[i]++);)");
    for (const Words& options : {Words{}, Words{"--exact"}}) {
        const ExecResult result = expectPlainResult({"update", source}, options);
        EXPECT_THAT(result.output, testing::StartsWith("seen 259\nseen 260\n"));
        EXPECT_THAT(result.findings(), IsEmpty());
    }
}

TEST_F(PlainResult, AStoredAddressIsNoDifference) {
    const ExecResult result = exec({"update", updating("b[i] = (int)(ulong)a;")});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.findings(), IsEmpty());
}

TEST_F(PlainResult, AKernelThatCannotRunTwiceSaysSoWhereFloatsCouldDiffer) {
    const std::string follows = "if (a[i] < 0) *(global int*)(ulong)a[i] = 0;";
    const std::string integers = updating(follows + "b[i] += 3;");
    EXPECT_THAT(expectPlainResult({"update", integers}).findings(), IsEmpty());
    EXPECT_THAT(expectPlainResult({"update", integers}, {"--exact"}).findings(), ElementsAre("warning unchecked:1 x6"));
    EXPECT_THAT(expectPlainResult({"update", updating(follows + "b[i] += (int)(i * 0.5f);")}).findings(),
                ElementsAre("warning unchecked:1 x6"));
}

TEST_F(PlainResult, AFaultIsMadeHarmless) {
    const ExecResult result = exec({"overrun", "2"});
    EXPECT_THAT(result.findings(), ElementsAre(errorAt("store", "out-of-bounds", 2)));
    EXPECT_THAT(result.output, testing::Not(HasSubstr(" 62 63 64 96 ")));
}

TEST_F(PlainResult, AScreenedLaunchOnAnAliasedImageIsAppliedOnce) {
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
