#include "driver/builds/driver_build.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "driver/devices/drivers.hpp"

namespace clcheck {
namespace {

/// See Quirk::SubGroupsFromVectoriser.
void requireSubGroups(const cl::Program& program, const DriverBuild& build) {
    if (build.text.find("#define CLC_USES_SUB_GROUPS 1") != std::string::npos &&
        program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(build.device).find("\"clc_kernel\" was not vectorized") !=
            std::string::npos) {
        throw cl::BuildError(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram",
                             {{build.device, "it is not vectorised, and would lose its sub-groups"}});
    }
}

}  // namespace

std::string driverIdentity(const cl::Device& device) {
    const char* extraOptions = std::getenv("POCL_EXTRA_BUILD_FLAGS");
    return fmt::format("{}\n{}\n{}\n{}\n{}\n", device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_VERSION>(),
                       device.getInfo<CL_DRIVER_VERSION>(),
                       cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_VERSION>(),
                       extraOptions == nullptr ? "" : extraOptions);
}

bool offersProgramVariables(const cl::Device& device) {
    std::size_t largest = 0;
    clGetDeviceInfo(device(), CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof largest, &largest, nullptr);
    return largest != 0;
}

std::optional<CacheLock> awaitTurnToBuild(const cl::Device& device, const std::string& text) {
    return quirksOf(device).has(Quirk::RacesOnVariableLayout) && offersProgramVariables(device)
               ? std::make_optional<CacheLock>(text)
               : std::nullopt;
}

std::string DriverBuild::key() const {
    return driverIdentity(device) + options + "\n" + text;
}

bool DriverBuild::hasBinary() const {
    return readCached(CacheTopic::Binaries, key()).has_value();
}

cl::Program DriverBuild::load(const cl::Context& context) const {
    if (const auto binary = readCached(CacheTopic::Binaries, key())) {
        try {
            cl::Program program(context, {device}, {{binary->begin(), binary->end()}});
            program.build(device, options.c_str());
            return program;
        } catch (const cl::Error&) {
            // A driver can change and keep its version.
        }
    }
    const auto turn = awaitTurnToBuild(device, text);
    cl::Program program(context, text);
    program.build(device, options.c_str());
    requireSubGroups(program, *this);
    if (!quirksOf(device).has(Quirk::CachesBuilds)) {
        saveBinary(program);
    }
    return program;
}

void DriverBuild::saveBinary(const cl::Program& built) const try {
    // The context's other devices have none.
    for (const auto& binary : built.getInfo<CL_PROGRAM_BINARIES>()) {
        if (!binary.empty()) {
            writeCached(CacheTopic::Binaries, key(), std::string(binary.begin(), binary.end()));
        }
    }
} catch (const cl::Error&) {
    // The cache only saves time.
}

}  // namespace clcheck
