#pragma once

#include "device/opencl.hpp"
#include "protocol/request.hpp"

namespace clcheck {

/// The macros come from the device's own compiler, which is asked once per driver and language version.
DeviceTraits traitsOf(const cl::Device& device, const std::string& buildOptions);
/// OpenCL C 1.2 with images, half and double.
DeviceTraits typicalTraits(const std::string& buildOptions);

}  // namespace clcheck
