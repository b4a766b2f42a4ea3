#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/protocol/quirk.hpp"

namespace cl {
class Device;
}

namespace clcheck {

/// Plain facts about a device, so that a process which never loads a driver can hold them.
struct DeviceInfo {
    std::size_t index = 0;
    std::string name;
    std::string type;  ///< "cpu", "gpu", "accelerator" or "other".
    std::string platform;
    std::string driverVersion;
    std::string languageVersion;
    std::uint64_t globalMemory = 0;
    std::uint64_t largestBuffer = 0;
    std::uint64_t localMemory = 0;
    std::size_t largestGroup = 0;
    std::array<std::size_t, 3> largestGroupSides{};
    bool hasDouble = false;
    bool hasHalf = false;
    bool hasImages = false;
    Quirks quirks;
};

/// The devices of all platforms, in the loader's order. Throws Error when there are none.
std::vector<DeviceInfo> listDevices();

/// For a process that replays what a program has done. Throws Error.
std::size_t indexOfDeviceNamed(const std::string& name);

cl::Device openDevice(const DeviceInfo& device);

/// `selector` is "cpu", "gpu", "all", an index, a `driverName` or part of a device's or platform's name, in either
/// case. Only "all" gives more than one. An empty selector gives PoCL's CPU device, or else the first. Throws Error.
std::vector<DeviceInfo> selectDevices(const std::vector<DeviceInfo>& devices, const std::string& selector);

}  // namespace clcheck
