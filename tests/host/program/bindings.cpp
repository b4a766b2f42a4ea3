// Through OpenCL-CLHPP, whose own frames are left out. This file is optimised, so they are inlined.
#include "stage.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

namespace stage {
namespace {

void upload(const cl::CommandQueue& commands, const cl::Buffer& buffer) {
    const std::vector<int> values(count / 2);
    // expect host-memory/overrun: clEnqueueWriteBuffer
    require(commands.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, values.data()) == CL_SUCCESS);
}

}  // namespace

void bindings() {
    const cl::CommandQueue commands(queue, true);
    const cl::Buffer buffer(zeros());
    // note: called from `stage::bindings`
    upload(commands, buffer);
    cl::Kernel kernel(marker(buffer()));
    // expect api-misuse/failed-call: `first` is an `int` of 4 bytes, and 8 were passed
    kernel.setArg(1, 2.0);
    kernel.setArg(1, 0);
    commands.enqueueNDRangeKernel(kernel, cl::NullRange, count);
    commands.finish();
}

}  // namespace stage
