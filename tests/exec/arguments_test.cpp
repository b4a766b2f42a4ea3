// A wrong argument is named whether or not the driver refuses it.

#include <fmt/core.h>

#include "tests/exec/own_program.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;

class Arguments : public OwnProgram {
protected:
    /// `setArgument` sets argument 1 of `kernel`, whose type is given.
    ExecResult launchWith(const std::string& type, const std::string& setArgument) {
        return runC(fmt::format(R"(
            cl_kernel kernel = build_kernel("typedef read_only image2d_t Picture;"
                                            "kernel void take(global int* out, {} given) {{ out[0] = 1; }}", "take");
            const cl_image_format format = {{CL_RGBA, CL_FLOAT}};
            cl_image_desc sides = {{CL_MEM_OBJECT_IMAGE2D, 4, 4, 4}};
            cl_mem flat = clCreateImage(context, 0, &format, &sides, NULL, NULL);
            sides.image_type = CL_MEM_OBJECT_IMAGE3D;
            cl_mem cube = clCreateImage(context, 0, &format, &sides, NULL, NULL);
            cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
            {};
            launch(kernel, 16);)",
                                type, setArgument),
                    {"--checks", "api-misuse"});
    }
};

TEST_F(Arguments, AScalarOfAnotherSize) {
    EXPECT_THAT(launchWith("long", "clSetKernelArg(kernel, 1, sizeof(int), &(int){1})").errors,
                HasSubstr("CL_INVALID_ARG_SIZE: `given` is a `long` of 8 bytes, and 4 were passed"));
}

TEST_F(Arguments, AnImageOfAnotherShape) {
    const ExecResult result = launchWith("Picture", "clSetKernelArg(kernel, 1, sizeof cube, &cube)");
    EXPECT_THAT(result.errors,
                HasSubstr("`given` is an `image2d_t`, and the image that was passed is for an `image3d_t`"));
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(launchWith("Picture", "clSetKernelArg(kernel, 1, sizeof flat, &flat)").findings(), testing::IsEmpty());
}

TEST_F(Arguments, AMisalignedSubBuffer) {
    const ExecResult result = runC(R"(cl_mem whole = clCreateBuffer(context, CL_MEM_READ_WRITE, 256, NULL, NULL);
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 16}, NULL);)");
    EXPECT_THAT(result.errors, HasSubstr("CL_MISALIGNED_SUB_BUFFER_OFFSET: the origin 4 is not a multiple of the"));
}

TEST_F(Arguments, ABufferOfAnotherContext) {
    const ExecResult result = launchWith("global int*", R"(cl_mem foreign = clCreateBuffer(other, 0, 64, NULL, NULL);
                                                           clSetKernelArg(kernel, 1, sizeof foreign, &foreign))");
    EXPECT_THAT(result.errors, testing::ContainsRegex(R"(api-misuse\]: .*(CL_INVALID_MEM_OBJECT|CL_INVALID_CONTEXT))"));
    EXPECT_NE(result.status, 0);
}

}  // namespace
}  // namespace clcheck
