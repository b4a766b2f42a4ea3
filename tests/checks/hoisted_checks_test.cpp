// Screening tests a loop's indices before its first round. It must notice all that the detailed pass does.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

std::string kernelWithLoop(const std::string& loop) {
    return fmt::format(R"(kernel void run(global const int *in, global uint *out, int first, int last, int stride,
                int scale, int shift) {{
    global const int *moved = in + 20;
    int own = get_global_id(0);
    uint sum = 0;
    {}
    out[own] = sum;
}})",
                       loop);
}

bool isHoisted(const std::string& loop) {
    const ProgramSource source{{.path = "test.cl", .text = kernelWithLoop(loop)}};
    Specialization screen{.form = Form::TunedScreen};
    for (unsigned argument = 0; argument < 7; ++argument) {
        screen.arguments.push_back({.storage = argument});
    }
    InstrumentRequest request{
        .source = source, .device = typicalTraits(source), .kernel = "run", .specialization = screen};
    request.device.quirks.add(Quirk::VectorisesInnermostLoop);
    const CheckedSource checked = askInstrumenter(request).checked;
    EXPECT_EQ(checked.failure, "");
    EXPECT_FALSE(checked.mayNotBuild) << loop;
    return checked.text.find("&& clc_span_is_inside") != std::string::npos;
}

TEST(HoistedChecks, NeedAnIndexThatIsKnownBeforeTheLoop) {
    EXPECT_TRUE(isHoisted("for (int i = first; i < last; i++) sum += in[own * scale + i];"));
    EXPECT_FALSE(isHoisted("for (int i = 0; i < 16; i++) sum += own >> i & 1;"));
    EXPECT_FALSE(isHoisted("for (int i = first; i < last; i++) sum += in[i + shift++];"));
    EXPECT_FALSE(isHoisted("for (int i = first; i < last; i++) { sum += in[i]; last += scale; }"));
    EXPECT_FALSE(isHoisted("for (int i = first; i < last; i++) { sum += in[i]; i += scale; }"));
    EXPECT_FALSE(isHoisted("for (int i = first; i < last; i++) { sum += moved[i]; moved++; }"));
    EXPECT_FALSE(isHoisted("for (int i = first; i < last; i++) { int j = i; j *= 2; sum += in[j]; }"));
}

class HoistedLoop : public testing::TestWithParam<std::string> {};

TEST_P(HoistedLoop, GivesWhatTheDetailedPassGives) {
    ASSERT_TRUE(isHoisted(GetParam()));
    TestKernel kernel(kernelWithLoop(GetParam()));
    std::vector<cl_int> values(40);
    std::iota(values.begin(), values.end(), 1);
    const BufferArgument in = kernel.buffer(values);
    const auto launch = [&](const std::array<cl_int, 5>& scalars, const LaunchOptions& options) {
        const BufferArgument out = kernel.buffer(std::vector<cl_uint>(2));
        std::vector<Argument> arguments{in, out};
        std::ranges::transform(scalars, std::back_inserter(arguments), scalar<cl_int>);
        const std::string findings = listed(kernel.runChecked(arguments, flatRange(2, 2), options).findings);
        return std::pair(findings, kernel.contents<cl_uint>(out.buffer));
    };
    // The first leaves no argument with a limit, so one build serves all. In the next two a product wraps to 0.
    std::vector<std::array<cl_int, 5>> launches{
        {-1, -2, -1, -1, -1}, {4, 4, 1, 1 << 30, 0}, {0, 4, 4, 1 << 30, 0}, {1, 2, INT32_MAX, 0, 0}};
    std::mt19937 random(1);
    const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    while (launches.size() < 400) {
        const int first = between(-22, 22);
        launches.push_back({first, first + between(-2, 20), between(1, 3), between(-2, 2), between(-3, 3)});
    }
    int faulty = 0;
    for (const auto& scalars : launches) {
        const auto screened = launch(scalars, screenedAndTuned);
        ASSERT_EQ(screened, launch(scalars, detailedAndQuick)) << testing::PrintToString(scalars);
        faulty += screened.first.empty() ? 0 : 1;
    }
    EXPECT_THAT(faulty, testing::AllOf(testing::Gt(40), testing::Lt(360)));
}

INSTANTIATE_TEST_SUITE_P(
    Loops, HoistedLoop,
    testing::Values(
        "for (int i = first; i <= last; i += stride) { int j = scale * i - own; sum += moved[max(j, -21) + shift]; "
        "if (i < -100) break; }",
        "for (char i = first; i < last; ++i) if (i != shift) sum += in[(uint)(i * scale) + get_global_id(0)];"));

}  // namespace
}  // namespace clcheck::test
