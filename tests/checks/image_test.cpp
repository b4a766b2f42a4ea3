// Images of every type and channel type, and samplers in every mode.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/checks/test_kernel.hpp"

namespace clcheck::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Rule> rulesBroken(TestKernel& kernel, const std::vector<Argument>& arguments) {
    std::vector<Rule> rules;
    for (const Finding& finding : kernel.runChecked(arguments, flatRange(1, 1)).findings) {
        rules.push_back(finding.rule.value());
    }
    return rules;
}

ImageArgument squareImage(const TestKernel& kernel, cl_channel_type channels) {
    std::vector<cl_int> zeros(64);
    return {cl::Image2D(kernel.context(), CL_MEM_COPY_HOST_PTR, {CL_RGBA, channels}, 4, 4, 0, zeros.data())};
}

/// Four pixels along each of its axes.
ImageArgument imageOfType(const TestKernel& kernel, cl_mem_object_type type, std::size_t width = 4) {
    const cl::Buffer pixels = kernel.buffer(std::vector<cl_float4>(width)).buffer;
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl_image_desc shape{type, width, 4, 4, 4};
    shape.buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? pixels() : nullptr;
    return {cl::Memory(clCreateImage(kernel.context()(), 0, &format, &shape, nullptr, nullptr), false)};
}

TEST(Images, EveryTypeHasItsBounds) {
    const std::vector<std::tuple<cl_mem_object_type, const char*, const char*>> types{
        {CL_MEM_OBJECT_IMAGE1D, "image1d_t", "last"},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", "last"},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", "(int2)(3, last)"},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", "(int4)(3, 3, last, 0)"},
        {CL_MEM_OBJECT_IMAGE3D, "image3d_t", "(int4)(3, 3, last, 0)"}};
    for (const auto& [type, name, coordinates] : types) {
        SCOPED_TRACE(name);
        // Writes to three dimensions are an extension.
        const bool isWritten = type != CL_MEM_OBJECT_IMAGE3D;
        TestKernel kernel(
            fmt::format("kernel void run(read_only {0} from, {2} {0} to, int last) {{\nfloat4 pixel = "
                        "read_imagef(from, {1});\n{3}\n}}",
                        name, coordinates, isWritten ? "write_only" : "read_only",
                        fmt::format(fmt::runtime(isWritten ? "write_imagef(to, {}, pixel);" : "read_imagef(to, {});"),
                                    coordinates)));
        const ImageArgument from = imageOfType(kernel, type);
        const ImageArgument to = imageOfType(kernel, type);
        EXPECT_THAT(rulesBroken(kernel, {from, to, scalar(3)}), IsEmpty());
        EXPECT_THAT(rulesBroken(kernel, {from, to, scalar(4)}), ElementsAre(Rule::ImageBounds, Rule::ImageBounds));
    }
}

TEST(Images, AHelperKnowsWhichBufferImageItGot) {
    TestKernel kernel(
        "float4 at(read_only image1d_buffer_t image, int x) { return read_imagef(image, x); }\n"
        "kernel void run(read_only image1d_buffer_t a, read_only image1d_buffer_t b, int x) { at(a, 7) + at(b, x); }");
    const ImageArgument wide = imageOfType(kernel, CL_MEM_OBJECT_IMAGE1D_BUFFER, 8);
    const ImageArgument narrow = imageOfType(kernel, CL_MEM_OBJECT_IMAGE1D_BUFFER, 4);
    EXPECT_THAT(rulesBroken(kernel, {wide, narrow, scalar(3)}), IsEmpty());
    EXPECT_THAT(rulesBroken(kernel, {wide, narrow, scalar(4)}), ElementsAre(Rule::ImageBounds));
}

TEST(Images, TheFunctionMustFitTheChannels) {
    TestKernel kernel(
        "kernel void run(read_only image2d_t f, read_only image2d_t i, write_only image2d_t u) {\n"
        "float4 first = read_imagef(f, (int2)0);\nint4 second = read_imagei(i, (int2)0);\n"
        "write_imageui(u, (int2)0, (uint4)1);\n}");
    const auto with = [&](cl_channel_type first, cl_channel_type second, cl_channel_type third) {
        return rulesBroken(kernel,
                           {squareImage(kernel, first), squareImage(kernel, second), squareImage(kernel, third)});
    };
    EXPECT_THAT(with(CL_UNORM_INT8, CL_SIGNED_INT16, CL_UNSIGNED_INT8), IsEmpty());
    EXPECT_THAT(with(CL_HALF_FLOAT, CL_SIGNED_INT32, CL_UNSIGNED_INT32), IsEmpty());
    EXPECT_THAT(with(CL_UNSIGNED_INT8, CL_UNSIGNED_INT8, CL_UNORM_INT8),
                ElementsAre(Rule::ImageChannels, Rule::ImageSign, Rule::ImageChannels));
}

class SampledRead {
public:
    SampledRead(const std::string& read, cl_channel_type channels)
        : kernel_("kernel void run(read_only image2d_t image, sampler_t sampler, float x) { " + read + "; }"),
          image_(squareImage(kernel_, channels)) {}

    std::vector<Rule> with(bool isNormalized, cl_addressing_mode addressing, cl_filter_mode filter, float x = 0.5F) {
        const cl::Sampler sampler(kernel_.context(), isNormalized ? CL_TRUE : CL_FALSE, addressing, filter);
        return rulesBroken(kernel_, {image_, SamplerArgument{sampler}, scalar(x)});
    }

private:
    TestKernel kernel_;
    ImageArgument image_;
};

TEST(Samplers, OneThatDoesNotAddressNeedsCoordinatesInside) {
    SampledRead read("read_imagef(image, sampler, (float2)(x, 0.5f))", CL_FLOAT);
    EXPECT_THAT(read.with(true, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 0.99F), IsEmpty());
    EXPECT_THAT(read.with(true, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 1.5F), ElementsAre(Rule::ImageBounds));
    EXPECT_THAT(read.with(false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 1.5F), IsEmpty());
    EXPECT_THAT(read.with(true, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, 1.5F), IsEmpty());
}

TEST(Samplers, ALinearFilterThatDoesNotAddressMustStayBetweenTheCentres) {
    SampledRead read("read_imagef(image, sampler, (float2)(x, 0.5f))", CL_FLOAT);
    for (const float inside : {0.5F, 2.0F, 3.5F}) {
        EXPECT_THAT(read.with(false, CL_ADDRESS_NONE, CL_FILTER_LINEAR, inside), IsEmpty());
    }
    for (const float outside : {0.0F, 0.4F, 3.6F}) {
        EXPECT_THAT(read.with(false, CL_ADDRESS_NONE, CL_FILTER_LINEAR, outside), ElementsAre(Rule::ImageBounds));
    }
    EXPECT_THAT(read.with(true, CL_ADDRESS_NONE, CL_FILTER_LINEAR, 0.95F), ElementsAre(Rule::ImageBounds));
}

TEST(Samplers, RepeatingNeedsNormalisedCoordinates) {
    SampledRead read("read_imagef(image, sampler, (float2)(x, 0.5f))", CL_FLOAT);
    EXPECT_THAT(read.with(true, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR), IsEmpty());
    TestKernel constant(
        "kernel void run(read_only image2d_t image) {\n"
        "const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;\n"
        "read_imagef(image, sampler, (float2)0.5f); }");
    EXPECT_THAT(rulesBroken(constant, {squareImage(constant, CL_FLOAT)}), ElementsAre(Rule::UnnormalizedRepeat));
}

TEST(Samplers, IntegerCoordinatesNeedAPlainOne) {
    SampledRead read("read_imagef(image, sampler, (int2)0)", CL_FLOAT);
    EXPECT_THAT(read.with(false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST), IsEmpty());
    EXPECT_THAT(read.with(true, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST), ElementsAre(Rule::IntegerCoordinates));
    EXPECT_THAT(read.with(false, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR), ElementsAre(Rule::IntegerCoordinates));
}

TEST(Samplers, IntegersAreNotFiltered) {
    SampledRead read("read_imageui(image, sampler, (float2)x)", CL_UNSIGNED_INT8);
    EXPECT_THAT(read.with(true, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST), IsEmpty());
    EXPECT_THAT(read.with(true, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR), ElementsAre(Rule::FilteredIntegers));
}

TEST(Samplers, AHelperKnowsWhichItGot) {
    TestKernel kernel(R"(
        constant sampler_t clamping = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        float4 inner(read_only image2d_t image, sampler_t s, float x) { return read_imagef(image, s, (float2)x); }
        float4 outer(read_only image2d_t image, sampler_t s, float x) { return inner(image, s, x); }
        kernel void run(read_only image2d_t image, float x) { outer(image, clamping, 9) + outer(image, scaled, x); })");
    const ImageArgument image = squareImage(kernel, CL_FLOAT);
    EXPECT_THAT(rulesBroken(kernel, {image, scalar(0.9F)}), IsEmpty());
    EXPECT_THAT(rulesBroken(kernel, {image, scalar(1.1F)}), ElementsAre(Rule::ImageBounds));
}

}  // namespace
}  // namespace clcheck::test
