#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "driver/devices/device_list.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck::test {

inline DeviceInfo testDeviceInfo() {
    const char* selector = std::getenv("CLCHECK_TEST_DEVICE");
    return selectDevices(listDevices(), selector == nullptr ? "" : selector).front();
}

/// For the faults that docs/limits.md lists.
inline bool isRusticl() {
    return testDeviceInfo().platform == "rusticl";
}

inline bool isNvidia() {
    return testDeviceInfo().platform == "NVIDIA CUDA";
}

/// The test device's answer to a query for a number or for flags; 0 if it does not know the query.
inline std::uint64_t deviceNumber(cl_device_info query) {
    const cl::Device device = openDevice(testDeviceInfo());
    std::uint64_t answer = 0;
    clGetDeviceInfo(device(), query, sizeof answer, &answer, nullptr);
    return answer;
}

inline bool hasSharedMemory(cl_device_svm_capabilities sort = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) {
    return (deviceNumber(CL_DEVICE_SVM_CAPABILITIES) & sort) != 0;
}

inline bool isCpu() {
    return (deviceNumber(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

/// Such as clcheck shares between a program's kernels.
inline bool hasProgramVariables() {
    return deviceNumber(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0 && isCpu();
}

}  // namespace clcheck::test

#define CLCHECK_TEST_NEEDS(condition)                              \
    if (!(condition)) {                                            \
        GTEST_SKIP() << "the device lacks a feature: " #condition; \
    }
