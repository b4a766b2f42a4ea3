// A user's tests, of which most have a fault. test_plugin.py runs them.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clcheck/expect.h>
#include <gtest/gtest.h>

#include <vector>

namespace {

const char* source = R"(
kernel void shift(global const int* in, global int* out, int by) {
    int i = get_global_id(0);
    out[i] = in[i + by];
})";

const std::vector<int> values{1, 2, 3, 4, 5, 6, 7, 8};

void shiftInto(std::vector<int>& result, int by) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    static auto* const context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    static auto* const queue = clCreateCommandQueue(context, device, 0, nullptr);
    static auto* const program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    static const cl_int built = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    ASSERT_EQ(built, CL_SUCCESS);
    static auto* const kernel = clCreateKernel(program, "shift", nullptr);
    const std::size_t count = values.size();
    const std::size_t bytes = count * sizeof(int);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, const_cast<int*>(values.data()), nullptr);
    cl_mem out = clCreateBuffer(context, 0, bytes, nullptr, nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof by, &by);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, result.data(), 0, nullptr, nullptr);
    clFinish(queue);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}

TEST(Copy, TooFar) {
    std::vector<int> result(8);
    shiftInto(result, 1);
}

TEST(Copy, Right) {
    std::vector<int> result(8);
    shiftInto(result, 0);
    EXPECT_EQ(result, values);
}

TEST(Copy, TooFarAgain) {
    std::vector<int> result(8);
    shiftInto(result, 1);
}

TEST(Copy, IntoSmallVector) {
    std::vector<int> result(7);
    shiftInto(result, 0);
}

TEST(Copy, Unexpected) {
    std::vector<int> result(8);
    shiftInto(result, 0);
    const std::vector<int> reversed(values.rbegin(), values.rend());
    clcheck_expect(result.data(), reversed.data(), reversed.size() * sizeof(int));
}

}  // namespace
