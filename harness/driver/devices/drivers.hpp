#pragma once

#include <string>

#include "core/protocol/quirk.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// The rows of quirks.inc that apply to a device of this platform.
Quirks quirksOf(const std::string& platform, const std::string& version, bool isCpu);
Quirks quirksOf(const cl::Device& device);

bool isCpu(const cl::Device& device);

/// Such as "PoCL 3.1". Two drivers for one processor give it much the same name, so reports tell them apart by this.
std::string driverName(const std::string& platform, const std::string& version);

/// Whether it is the device that is used when none is named.
bool isUsualDevice(const std::string& platform, bool isCpu);

/// Sets what drivers read from the environment, unless the user has. Call it before this process or a child loads one.
void setDriverVariables();

}  // namespace clcheck
