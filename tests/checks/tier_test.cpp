// Which form of the checks a launch gets. verify_test.cpp holds both forms to the same findings.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"
#include "engine/checked/tuning.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

constexpr KernelWeight shortKernel{.checks = 5, .steps = 5};
constexpr KernelWeight longKernel{.checks = 2000, .steps = 2000};

std::string straightLineKernel(int lines) {
    std::string text =
        "kernel void run(global const int *in, global int *out) {\nint g = get_global_id(0) * 16, a = 0;\n";
    for (int line = 0; line < lines; ++line) {
        text += fmt::format("a = (a * 3 + in[g + {}]) & 255;\nout[g + {}] = a;\n", line % 16, line * 7 % 16);
    }
    return text + "}";
}

TEST(TierPolicy, TunesAtOnceOnlyAShortKernelWithALongLaunch) {
    EXPECT_EQ(TierPolicy(shortKernel).choose(256, 1024).tier, Tier::Quick);
    EXPECT_FALSE(TierPolicy(shortKernel).choose(256, 1024).isWorthScreening);
    EXPECT_EQ(TierPolicy(shortKernel).choose(1 << 20, 4 << 20).tier, Tier::Tuned);
    EXPECT_TRUE(TierPolicy(shortKernel).choose(1 << 20, 4 << 20).isWorthScreening);
    EXPECT_EQ(TierPolicy(longKernel).choose(1 << 20, 4 << 20).tier, Tier::Quick);
}

TEST(TierPolicy, ALongerKernelMustLoseMoreTimeBeforeItIsTuned) {
    TierPolicy brief(shortKernel);
    TierPolicy lengthy(longKernel);
    EXPECT_FALSE(brief.isTuningDue());
    brief.countQuickLaunch(1);
    lengthy.countQuickLaunch(1);
    EXPECT_TRUE(brief.isTuningDue());
    EXPECT_FALSE(lengthy.isTuningDue());
}

TEST(Tiers, LikeAccessesShareTheirFunction) {
    const auto functionsIn = [](int lines) {
        const ProgramSource source{{.path = "test.cl", .text = straightLineKernel(lines)}};
        const std::string text = askInstrumenter({.source = source,
                                                  .device = typicalTraits(source),
                                                  .kernel = "run",
                                                  .specialization = {.form = Form::QuickDetail,
                                                                     .arguments = {{.storage = 0}, {.storage = 1}}}})
                                     .checked.text;
        int count = 0;
        for (std::size_t at = 0; (at = text.find("\nCLC_APART ", at + 1)) != std::string::npos;) {
            ++count;
        }
        return count;
    };
    EXPECT_GT(functionsIn(20), 0);
    EXPECT_EQ(functionsIn(500), functionsIn(20));
}

TEST(Tiers, ALongKernelsFaultIsFoundAtItsLine) {
    TestKernel kernel(straightLineKernel(150));
    const auto findings =
        kernel
            .runChecked({kernel.buffer(std::vector<cl_int>(128)), kernel.buffer(std::vector<cl_int>(127))},
                        flatRange(8, 8))
            .findings;
    // Lines 9, 25, ... store to the last element of a range.
    ASSERT_EQ(findings.size(), 9U) << listed(findings);
    EXPECT_EQ(findings[0].location.line, 4U + 2 * 9);
}

TEST(Tiers, ALongRunOfStatementsKeepsItsVariables) {
    std::string text =
        "kernel void run(global int *out, int step) {\nlocal int tile[8]; int l = get_local_id(0), own[2];\n"
        "int2 pair = l; global int *mine = out + l; own[0] = own[1] = tile[l] = 0;\n";
    for (int line = 0; line < 40; ++line) {
        text += fmt::format("tile[l] += pair.x++; own[{}] ^= tile[l]; pair.y += ++step; *mine += own[0];\n", line % 2);
    }
    TestKernel kernel(text + "barrier(CLK_LOCAL_MEM_FENCE); *mine += tile[7 - l] + own[1] + pair.y + step;\n}");
    const BufferArgument checked = kernel.buffer(std::vector<cl_int>(8));
    const BufferArgument plain = kernel.buffer(std::vector<cl_int>(8));
    EXPECT_EQ(listed(kernel.runChecked({checked, scalar(3)}, flatRange(8, 8), detailedAndQuick).findings), "");
    kernel.runPlain({plain, scalar(3)}, flatRange(8, 8));
    EXPECT_EQ(kernel.contents<cl_int>(checked.buffer), kernel.contents<cl_int>(plain.buffer));
}

TEST(Tiers, VectorsOfThreeKeepTheirLanesInAFullGroup) {
    TestKernel kernel(R"(float3 dimmed(float3 colour, float by) {
    float top = max(colour.x, max(colour.y, colour.z));
    return top > by ? colour / top : colour;
}
kernel void run(global const float *in, global float *out) {
    int i = get_global_id(0);
    float3 first, second;
    first.x = in[i], first.y = i, first.z = 1;
    second = dimmed(first, 2);
    second.z += dimmed(second, 0.5f).y;
    out[i] = floor(100 * (second.x + second.y + second.z) + 0.3f);
})");
    const BufferArgument in = kernel.buffer(std::vector<cl_float>(64, 64));
    const BufferArgument checked = kernel.unwrittenBuffer(64 * sizeof(cl_float));
    const BufferArgument plain = kernel.buffer(std::vector<cl_float>(64));
    EXPECT_EQ(listed(kernel.runChecked({in, checked}, flatRange(64, 64), detailedAndQuick).findings), "");
    kernel.runPlain({in, plain}, flatRange(64, 64));
    EXPECT_EQ(kernel.contents<cl_float>(checked.buffer), kernel.contents<cl_float>(plain.buffer));
}

TEST(Tiers, AFaultCostsASecondTunedBuildOnlyWhereThatPays) {
    const std::string text = "kernel void run(global int *out) { out[0] = 1; }";
    const TestKernel kernel(text);
    ProgramCache programs(kernel.context(), kernel.device(), {{.path = "test.cl", .text = text}}, kernel.signature(),
                          {});
    const std::vector<Argument> arguments{kernel.buffer(std::vector<cl_int>(1))};
    Tuning tuning(shortKernel, kernel.signature());
    const auto passesOf = [&](std::size_t items, bool mayRepeat) {
        const LaunchShape shape(kernel.signature(), arguments, flatRange(items, 8));
        const Passes passes = tuning.choose(programs, shape, {.mayRepeat = mayRepeat});
        return std::pair(passes.screen, passes.detail);
    };
    EXPECT_THAT(passesOf(1 << 20, false), testing::Pair(std::nullopt, Form::TunedDetail));
    EXPECT_THAT(passesOf(1 << 24, true), testing::Pair(Form::TunedScreen, Form::TunedDetail));
    EXPECT_THAT(passesOf(1 << 20, true), testing::Pair(Form::TunedScreen, Form::QuickDetail));
    EXPECT_THAT(passesOf(1 << 20, false), testing::Pair(std::nullopt, Form::QuickDetail));
    tuning.countQuickLaunch(1);
    EXPECT_THAT(passesOf(1 << 20, true), testing::Pair(Form::TunedScreen, Form::TunedDetail));
}

TEST(Tiers, TheTunedFormIsBuiltInTheBackground) {
    // The name keeps an earlier run's binary from being found.
    const std::string name = fmt::format("at{}", std::chrono::system_clock::now().time_since_epoch().count());
    const std::string text = fmt::format("kernel void run(global int *{0}) {{ {0}[get_global_id(0)] += 1; }}", name);
    const TestKernel kernel(text);
    ProgramCache programs(kernel.context(), kernel.device(), {{.path = "test.cl", .text = text}}, kernel.signature(),
                          {});
    const std::vector<Argument> arguments{kernel.buffer(std::vector<cl_int>(64))};
    const Range range = flatRange(64, 8);
    const LaunchShape shape(kernel.signature(), arguments, range);
    EXPECT_FALSE(programs.prepareTuned(Form::TunedScreen, shape, range));
    const auto giveUp = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!programs.prepareTuned(Form::TunedScreen, shape, range)) {
        ASSERT_LT(std::chrono::steady_clock::now(), giveUp) << "no binary has reached the cache";
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    EXPECT_EQ(programs.buildSeconds, 0);
    EXPECT_TRUE(programs.inForm(Form::TunedScreen, shape).program);
}

}  // namespace
}  // namespace clcheck::test
