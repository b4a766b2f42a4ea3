#include "stage.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

namespace stage {
namespace {

void setUp() {
    const char* wanted = std::getenv("CLCHECK_TEST_DEVICE");
    const cl_device_type type =
        wanted != nullptr && std::string(wanted) == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    cl_uint platformCount = 0;
    clGetPlatformIDs(0, nullptr, &platformCount);
    std::vector<cl_platform_id> platforms(platformCount);
    clGetPlatformIDs(platformCount, platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        // A search that ends well is no mistake, whatever it tries first.
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, nullptr);
        if (clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS) {
            break;
        }
    }
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = newQueue();
    const char* text = kernelSource;
    program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    require(clBuildProgram(program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS);
}

}  // namespace

cl_command_queue newQueue(cl_command_queue_properties properties) {
    return clCreateCommandQueue(context, device, properties, nullptr);
}

cl_mem zeros(cl_mem_flags flags) {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes, Numbers{}.data(), nullptr);
}

cl_mem blackImage(cl_mem_flags flags) {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, side, side};
    return clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, &format, &description, Numbers{}.data(), nullptr);
}

cl_mem subBuffer(cl_mem whole, std::size_t offset, std::size_t size, cl_mem_flags flags) {
    const cl_buffer_region region{offset, size};
    return clCreateSubBuffer(whole, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

cl_kernel kernelOf(const char* name, std::initializer_list<cl_mem> memory) {
    cl_kernel kernel = clCreateKernel(program, name, nullptr);
    cl_uint index = 0;
    for (const cl_mem& argument : memory) {
        clSetKernelArg(kernel, index++, sizeof(cl_mem), &argument);
    }
    return kernel;
}

cl_kernel marker(cl_mem buffer, int first, int step) {
    cl_kernel kernel = kernelOf("mark", {buffer});
    clSetKernelArg(kernel, 1, sizeof first, &first);
    clSetKernelArg(kernel, 2, sizeof step, &step);
    return kernel;
}

bool deviceHas(cl_device_info query, cl_bitfield wanted) {
    cl_bitfield offered = 0;
    clGetDeviceInfo(device, query, sizeof offered, &offered, nullptr);
    return (offered & wanted) != 0;
}

void require(bool condition) {
    if (!condition) {
        std::fputs("a requirement of the scenario does not hold\n", stderr);
        std::exit(70);
    }
}

void skipUnless(bool isSupported) {
    if (!isSupported) {
        std::exit(77);
    }
}

}  // namespace stage

int main(int argc, char** argv) {
    using namespace stage;
    const std::map<std::string, void (*)()> scenarios{
        {"access", accessRules},       {"bindings", bindings},   {"failures", failures},
        {"hidden_order", hiddenOrder}, {"host_code", hostCode},  {"history", history},
        {"host_memory", hostMemory},   {"lifetimes", lifetimes}, {"ordering", ordering}};
    const std::map<std::string, void (*)(const std::string&)> readingFiles{
        {"sources", sources}, {"shared_memory", sharedMemory}, {"unified_memory", unifiedMemory}};
    const std::string name = argc > 1 ? argv[1] : "";
    setUp();
    if (scenarios.contains(name)) {
        scenarios.at(name)();
    } else if (readingFiles.contains(name)) {
        readingFiles.at(name)(argv[2]);
    } else {
        endings(name);
    }
}
