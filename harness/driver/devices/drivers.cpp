#include "driver/devices/drivers.hpp"

#include <cstdlib>

namespace clcheck {
namespace {

enum Driver : unsigned {
    Pocl = 1,
    PoclCpu = 2,
    IntelCpu = 4,
    Nvidia = 8,
    Rusticl = 16,
    PoclCpuFrom4 = 32,
    PoclCpuBefore4 = 64
};

unsigned driversOf(const std::string& platform, bool isCpu) {
    if (platform == "Portable Computing Language") {
        return isCpu ? Pocl | PoclCpu : Pocl;
    }
    if (platform.starts_with("Intel(R)") && isCpu) {
        return IntelCpu;
    }
    if (platform == "NVIDIA CUDA") {
        return Nvidia;
    }
    return platform == "rusticl" ? Rusticl : 0U;
}

}  // namespace

Quirks quirksOf(const std::string& platform, const std::string& version, bool isCpu) {
    unsigned own = driversOf(platform, isCpu);
    if ((own & PoclCpu) != 0) {
        own |= std::atoi(version.c_str()) >= 4 ? PoclCpuFrom4 : PoclCpuBefore4;
    }
    Quirks quirks;
    const auto addIfOwn = [&](Quirk quirk, unsigned drivers) {
        if ((own & drivers) != 0) {
            quirks.add(quirk);
        }
    };
#define CLCHECK_QUIRK(name, drivers, ...) addIfOwn(Quirk::name, drivers);
#include "core/protocol/quirks.inc"
    return quirks;
}

Quirks quirksOf(const cl::Device& device) {
    return quirksOf(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                    device.getInfo<CL_DRIVER_VERSION>(), isCpu(device));
}

bool isCpu(const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
}

std::string driverName(const std::string& platform, const std::string& version) {
    return ((driversOf(platform, false) & Pocl) != 0 ? "PoCL" : platform) + " " + version;
}

bool isUsualDevice(const std::string& platform, bool isCpu) {
    return (driversOf(platform, isCpu) & PoclCpu) != 0;
}

void setDriverVariables() {
    // See Quirk::AddsBarriersToLoops.
    setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", 0);
}

}  // namespace clcheck
