#pragma once

#include <cstdlib>
#include <string_view>
#include <vector>

#include "driver/devices/opencl.hpp"

namespace clcheck {

/// The first CPU, or with CLCHECK_TEST_DEVICE=gpu the first GPU.
inline cl::Device testDevice() {
    const char* wanted = std::getenv("CLCHECK_TEST_DEVICE");
    const bool wantsGpu = wanted != nullptr && std::string_view(wanted) == "gpu";
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        cl_device_id device = nullptr;
        if (clGetDeviceIDs(platform(), wantsGpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &device, nullptr) ==
            CL_SUCCESS) {
            return cl::Device(device);
        }
    }
    throw cl::Error(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");
}

}  // namespace clcheck
