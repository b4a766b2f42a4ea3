#include "stage.hpp"

namespace stage {
namespace {

void builds() {
    // note: use of undeclared identifier 'SURGE'
    const char* text = "kernel void raise_level(global int* level) { level[get_global_id(0)] += SURGE; }";
    cl_program broken = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    // expect api-misuse/failed-call: the program has not been built
    clCreateKernel(broken, "raise_level", nullptr);
    // expect api-misuse/failed-call: CL_BUILD_PROGRAM_FAILURE: the source does not build: use of undeclared identifier
    // 'SURGE'
    clBuildProgram(broken, 1, &device, "", nullptr, nullptr);
    // expect api-misuse/failed-call: the program's build has failed
    cl_kernel none = clCreateKernel(broken, "raise_level", nullptr);
    // expect api-misuse/failed-call: the kernel, argument 1, is null
    clSetKernelArg(none, 0, sizeof count, &count);
    // expect api-misuse/failed-call: the program has no kernel 'add_on'; did you mean 'add_one'?
    clCreateKernel(program, "add_on", nullptr);
    char name = 0;
    // expect api-misuse/failed-call: and there is room for 1
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, &name, nullptr);
    // A question that the driver cannot answer is no mistake.
    clGetDeviceInfo(device, 0x7FFF, sizeof name, &name, nullptr);
}

void argumentsAndLaunches() {
    cl_kernel kernel = kernelOf("scale", {zeros()});
    const cl_ulong years = 3;
    // expect api-misuse/failed-call: `years` is a `uint` of 4 bytes, and 8 were passed
    clSetKernelArg(kernel, 2, sizeof years, &years);
    // expect api-misuse/failed-call: the index is 5, and `scale` has 5 parameters
    clSetKernelArg(kernel, 5, sizeof years, &years);
    // expect api-misuse/failed-call: `values` takes a buffer, whose `cl_mem` has 8 bytes, and 256 were passed
    clSetKernelArg(kernel, 0, bytes, Numbers{}.data());
    // expect api-misuse/failed-call: `tile` is local memory, and a value was passed for it
    clSetKernelArg(kernel, 3, sizeof years, &years);
    // NVIDIA's driver crashes at the launch unless these are set.
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, nullptr);
    clSetKernelArg(kernel, 3, bytes, nullptr);
    clSetKernelArg(kernel, 4, sizeof(cl_sampler), &sampler);
    const std::size_t items = 600;
    const std::size_t required = 8;
    // expect api-misuse/failed-call: `factor` of `scale` was never set
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &required, 0, nullptr, nullptr);

    kernel = marker(zeros(), 0, 0);
    const std::size_t group = 64;
    // expect api-misuse/failed-call: 600 work-items are not a multiple of the group size 64
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &required, 0, nullptr, nullptr);
    // expect api-misuse/failed-call: the launch has 0 dimensions
    clEnqueueNDRangeKernel(queue, kernel, 0, nullptr, &items, nullptr, 0, nullptr, nullptr);
    // expect api-misuse/failed-call: the count says 2 events, and the list, argument 8, is null
    clEnqueueFillBuffer(queue, zeros(), &items, sizeof items, 0, bytes, 2, nullptr, nullptr);
}

void transfersAndMaps() {
    Numbers numbers{};
    cl_mem buffer = zeros();
    // expect api-misuse/failed-call: 256 bytes from offset 4 do not fit the buffer of 256 bytes
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 4, bytes, numbers.data(), 0, nullptr, nullptr);
    // expect api-misuse/failed-call: the host may not write a buffer that has CL_MEM_HOST_READ_ONLY
    WRITE(queue, zeros(CL_MEM_HOST_READ_ONLY), CL_TRUE, bytes, numbers.data());
    // expect api-misuse/failed-call: the source and the target share bytes 32 to 63
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, 32, 64, 0, nullptr, nullptr);
    const std::array<std::size_t, 3> inBytes{4 * side, side, 1};
    // expect api-misuse/failed-call: the region of 32 x 8 x 1 pixels at (0, 0, 0) does not lie within the image of 8 x
    // 8 x 1
    clEnqueueReadImage(queue, blackImage(), CL_TRUE, corner.data(), inBytes.data(), 0, 0, numbers.data(), 0, nullptr,
                       nullptr);
    // expect api-misuse/failed-call: 512 bytes from offset 0 do not fit
    MAP(buffer, CL_MAP_READ, 0, 2 * bytes);
    auto* mapped = static_cast<int*>(MAP(buffer, CL_MAP_WRITE, 0, bytes));
    // expect api-misuse/failed-call: the pointer is 8 bytes past the one that the map returned
    UNMAP(buffer, mapped + 2);
    UNMAP(buffer, mapped);

    cl_context other = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    // note: it is created here
    cl_mem foreign = clCreateBuffer(other, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    // expect api-misuse/failed-call: the memory object, argument 2, belongs to another context than the command queue
    WRITE(queue, foreign, CL_TRUE, bytes, numbers.data());
}

void creations() {
    Numbers numbers{};
    cl_int status = CL_SUCCESS;
    // expect api-misuse/failed-call: a host pointer is given, with CL_MEM_READ_ONLY
    clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, numbers.data(), &status);
    require(status == CL_INVALID_HOST_PTR);
    // expect api-misuse/failed-call: the size is 0
    clCreateBuffer(context, CL_MEM_READ_WRITE, 0, nullptr, nullptr);
    // expect api-misuse/failed-call: the flags CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY exclude each other
    clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, bytes, nullptr, nullptr);
    const cl_image_format format{CL_RGBA, CL_UNORM_SHORT_565};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, side, side};
    // expect api-misuse/failed-call: {CL_RGBA, CL_UNORM_SHORT_565}
    clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr);
}

}  // namespace

void failures() {
    builds();
    argumentsAndLaunches();
    transfersAndMaps();
    creations();
    clFinish(queue);
}

}  // namespace stage
