#include "linked_list.hpp"
// After the choice of the API's version.
#include <CL/cl_ext.h>

#define INTEL(name) reinterpret_cast<name##INTEL_fn>(extensionFunction(#name "INTEL"))

namespace stage {
namespace {

void* extensionFunction(const char* name) {
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_kernel reachingAll(const char* name, const void* argument) {
    cl_kernel kernel = kernelOf(name, {});
    INTEL(clSetKernelArgMemPointer)(kernel, 0, argument);
    const cl_bool yes = CL_TRUE;
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof yes, &yes);
    return kernel;
}

}  // namespace

void unifiedMemory(const std::string& folder) {
    cl_bitfield capabilities = 0;
    clGetDeviceInfo(device, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, sizeof capabilities, &capabilities, nullptr);
    skipUnless(capabilities != 0);
    buildListKernels(folder);
    const auto copy = INTEL(clEnqueueMemcpy);
    // note: the block is allocated here
    int* values = static_cast<int*>(INTEL(clDeviceMemAlloc)(context, device, nullptr, bytes, 0, nullptr));
    auto* node = static_cast<Node*>(INTEL(clSharedMemAlloc)(context, device, nullptr, sizeof(Node), 0, nullptr));
    int* total = static_cast<int*>(INTEL(clHostMemAlloc)(context, nullptr, sizeof(int), 0, nullptr));
    *node = {nullptr, values, 100};
    cl_kernel raiser = withNumber(reachingAll("raise_values", node), 1);
    cl_kernel counter = reachingAll("count_values", node);
    INTEL(clSetKernelArgMemPointer)(counter, 1, total);
    LAUNCH_SINGLY(raiser, count);
    LAUNCH_SINGLY(counter, 1);
    clFinish(queue);
    require(*total == 100);

    LAUNCH_SINGLY(raiser, count + 1);
    cl_command_queue other = newQueue();
    cl_kernel stamper = withNumber(reachingAll("stamp", values), 0);
    LAUNCH_SINGLY(stamper, count + 1);
    Numbers numbers{};
    // expect ordering/commands: clEnqueueMemcpyINTEL
    copy(other, CL_TRUE, numbers.data(), values, bytes, 0, nullptr, nullptr);
    // expect host-memory/overrun: clEnqueueMemFillINTEL needs 8 bytes
    INTEL(clEnqueueMemFill)(queue, total, numbers.data(), sizeof(int), 2 * sizeof(int), 0, nullptr, nullptr);
    // expect host-memory/freed: clMemFreeINTEL
    // note: it is freed here
    INTEL(clMemFree)(context, values);
    LAUNCH_SINGLY(counter, 1);
    // expect api-misuse/released-argument: `stamp`
    LAUNCH_SINGLY(stamper, count);
    // expect api-misuse/extra-release: clMemBlockingFreeINTEL
    INTEL(clMemBlockingFree)(context, values);
    require(INTEL(clMemBlockingFree)(context, total) == CL_SUCCESS);
    clFinish(queue);
}

}  // namespace stage
