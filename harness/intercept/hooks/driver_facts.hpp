#pragma once

#include "driver/devices/opencl.hpp"
#include "intercept/failures/launches.hpp"

// What the explanation of a failed call needs from the driver. Handles may be anything; only those that the model knows
// to be alive are passed on.

namespace clcheck::layer {

/// Of a context's devices, or a queue's. All 0 for any other handle.
DeviceLimits limitsOf(const void* contextOrQueue);
DeviceLimits limitsOf(const cl::Device& device);
KernelLimits limitsOf(cl_kernel kernel, cl_command_queue queue);

std::optional<host::KernelFacts> factsOf(cl_kernel kernel);

bool isLive(const void* handle, host::ObjectType type);

}  // namespace clcheck::layer
