// What a driver has and Clang lacks, and what a driver has no room for.

#include <gmock/gmock.h>

#include "driver/builds/background_build.hpp"
#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/macro_probe.hpp"
#include "driver/probes/typical_traits.hpp"
#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

InstrumentRequest requestFor(const std::string& text, unsigned arguments, const std::string& options = "") {
    const ProgramSource source{{.path = "test.cl", .text = text, .options = options}};
    InstrumentRequest request{.source = source, .device = typicalTraits(source), .kernel = "run"};
    for (unsigned argument = 0; argument < arguments; ++argument) {
        request.specialization.arguments.push_back({.storage = argument});
    }
    return request;
}

TEST(DriverFit, AVersionThatClangLacksIsReadAsTheLastBeforeIt) {
    const auto request = requestFor(
        "#if __OPENCL_C_VERSION__ == 310\nkernel void run(global uint *x) { x[1] = bit_reverse(x[0]); }\n#endif", 1,
        "-cl-std=CL3.1");
    const CheckedSource checked = askInstrumenter(request).checked;
    EXPECT_EQ(checked.failure, "");
    EXPECT_THAT(checked.options, HasSubstr("-cl-std=CL3.1"));
}

TEST(DriverFit, TheDriverIsAskedForTheTypeOfEachUnknownCall) {
    auto request = requestFor("kernel void run(global float *x) { x[1] = acme_sum(acme_pair(x[0]).y, x); }", 1);
    DriverMacros& macros = request.device.macros.front();
    macros.canAskDriver = true;
    macros.undefined = {"acme_sum", "acme_pair"};
    EXPECT_THAT(askInstrumenter(request).macroQuestions[0], ElementsAre("?acme_pair(float)"));
    macros.defined["?acme_pair(float)"] = "uint2";
    EXPECT_THAT(askInstrumenter(request).macroQuestions[0], ElementsAre("?acme_sum(uint,__global float*)"));

    InstrumentRequest refused = request;
    refused.device.macros.front().undefined.insert("?acme_sum(uint,__global float*)");
    EXPECT_THAT(askInstrumenter(refused).checked.failure, HasSubstr("undeclared"));

    macros.defined["?acme_sum(uint,__global float*)"] = "float";
    const CheckedSource checked = askInstrumenter(request).checked;
    EXPECT_EQ(checked.failure, "");
    EXPECT_FALSE(checked.mayNotBuild);
    EXPECT_EQ(std::ranges::count(checked.sites, Rule::ObjectBounds, &Site::rule), 2);
    ASSERT_EQ(checked.unchecked.size(), 1U);
    EXPECT_THAT(checked.unchecked.front().message, HasSubstr("`acme_sum`"));
}

TEST(DriverFit, ProbesThatFailLeaveStandardErrorAlone) {
    const cl::Device device = TestKernel("kernel void run() {}").device();
    DriverMacros macros;
    testing::internal::CaptureStderr();
    askDriver(device, "", {"?abs(int2)", "?get_work_dim()", "?acme_nothing(int)"}, macros);
    DriverMacros unbalanced;
    askDriver(device, "-D__OPEN=(", {"__OPEN"}, unbalanced);
    const auto log = logOfFailingBuild({device, "kernel void run() { acme_nothing; }", "-w"});
    EXPECT_THAT(testing::internal::GetCapturedStderr(), IsEmpty());
    EXPECT_THAT(macros.defined,
                ElementsAre(testing::Pair("?abs(int2)", "uint2"), testing::Pair("?get_work_dim()", "uint")));
    EXPECT_THAT(macros.undefined, ElementsAre("?acme_nothing(int)"));
    EXPECT_THAT(log.value_or(""), HasSubstr("acme_nothing"));
}

TEST(DriverFit, ParametersThatDoNotFitAreKnownBeforeAnyBuild) {
    auto request = requestFor("kernel void run(char a, long16 b, global long *x) { *x = a + b.s3; }", 3);
    request.device.parameterBytes = 1024;
    EXPECT_EQ(askInstrumenter(request).checked.failure, "");
    request.device.parameterBytes = 264;
    const CheckedSource checked = askInstrumenter(request).checked;
    EXPECT_THAT(checked.failure, HasSubstr("its parameters take 264 bytes"));
    EXPECT_THAT(checked.text, IsEmpty());
}

}  // namespace
}  // namespace clcheck::test
