#include "driver/devices/device_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "core/support/error.hpp"
#include "driver/devices/driver_failures.hpp"
#include "driver/devices/drivers.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {
namespace {

std::vector<cl::Device> allDevices() {
    std::vector<cl::Platform> platforms;
    try {
        // CUDA's loader cuts this list at its colons, in place, and our child processes need all of it.
        char* drivers = std::getenv("OCL_ICD_FILENAMES");
        const std::string whole = drivers == nullptr ? "" : drivers;
        cl::Platform::get(&platforms);
        std::ranges::copy(whole, drivers);
    } catch (const cl::Error&) {
        return {};
    }
    std::vector<cl::Device> devices;
    for (const auto& platform : platforms) {
        std::vector<cl::Device> own;
        try {
            platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
        } catch (const cl::Error&) {
            continue;  // A driver without its hardware must not hide the others.
        }
        devices.insert(devices.end(), own.begin(), own.end());
    }
    return devices;
}

std::string deviceTypeName(cl_device_type type) {
    if ((type & CL_DEVICE_TYPE_CPU) != 0) {
        return "cpu";
    }
    if ((type & CL_DEVICE_TYPE_GPU) != 0) {
        return "gpu";
    }
    return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "other";
}

DeviceInfo factsOf(const cl::Device& device, std::size_t index) {
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    auto sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    sides.resize(3, 1);
    return {.index = index,
            .name = device.getInfo<CL_DEVICE_NAME>(),
            .type = deviceTypeName(device.getInfo<CL_DEVICE_TYPE>()),
            .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
            .driverVersion = device.getInfo<CL_DRIVER_VERSION>(),
            .languageVersion = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>(),
            .globalMemory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
            .largestBuffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
            .localMemory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
            .largestGroup = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
            .largestGroupSides = {sides[0], sides[1], sides[2]},
            .hasDouble = extensions.find("cl_khr_fp64") != std::string::npos,
            .hasHalf = extensions.find("cl_khr_fp16") != std::string::npos,
            .hasImages = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE,
            .quirks = quirksOf(device)};
}

std::string inLowerCase(std::string text) {
    std::transform(text.begin(), text.end(), text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

/// 0 when the selector does not fit the device; of several that fit, the highest is chosen.
int selectorFit(const DeviceInfo& device, const std::string& selector) {
    const int preference = isUsualDevice(device.platform, device.type == "cpu") ? 2 : 1;
    if (selector.empty() || selector == inLowerCase(driverName(device.platform, device.driverVersion))) {
        return preference;
    }
    if (selector == "cpu" || selector == "gpu") {
        return device.type == selector ? preference : 0;
    }
    // Longer numbers are model names, as in "4090".
    if (selector.size() <= 2 && selector.find_first_not_of("0123456789") == std::string::npos) {
        return std::stoul(selector) == device.index ? 1 : 0;
    }
    const std::string names =
        inLowerCase(device.name + "\n" + device.platform + "\n" + driverName(device.platform, ""));
    return names.find(selector) == std::string::npos ? 0 : 1;
}

}  // namespace

std::vector<DeviceInfo> listDevices() {
    setDriverVariables();
    std::vector<DeviceInfo> devices;
    for (const auto& device : allDevices()) {
        devices.push_back(factsOf(device, devices.size()));
    }
    if (devices.empty()) {
        const std::string failures = describeDriverFailures();
        throw Error(failures.empty()
                        ? "there is no OpenCL device; install a driver, such as the package pocl-opencl-icd for the CPU"
                        : "there is no OpenCL device" + failures);
    }
    return devices;
}

std::size_t indexOfDeviceNamed(const std::string& name) {
    const std::vector<DeviceInfo> devices = listDevices();
    const auto device = std::ranges::find(devices, name, &DeviceInfo::name);
    if (device == devices.end()) {
        throw Error(fmt::format("only the program's environment has the device '{}'", name));
    }
    return device->index;
}

cl::Device openDevice(const DeviceInfo& device) {
    const auto devices = allDevices();
    if (device.index >= devices.size()) {
        throw Error(fmt::format("the device {} is no longer there", device.name));
    }
    return devices[device.index];
}

std::vector<DeviceInfo> selectDevices(const std::vector<DeviceInfo>& devices, const std::string& selector) {
    const std::string wanted = inLowerCase(selector);
    if (wanted == "all") {
        return devices;
    }
    const auto best = std::max_element(devices.begin(), devices.end(), [&](const auto& left, const auto& right) {
        return selectorFit(left, wanted) < selectorFit(right, wanted);
    });
    if (best != devices.end() && selectorFit(*best, wanted) > 0) {
        return {*best};
    }
    std::string known;
    for (const auto& device : devices) {
        known += fmt::format("\n  {}: {} ({}, {})", device.index, device.name, device.type, device.platform);
    }
    throw Error(
        fmt::format("no OpenCL device matches '{}'; the devices are:{}{}", selector, known, describeDriverFailures()));
}

}  // namespace clcheck
