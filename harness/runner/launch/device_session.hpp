#pragma once

#include "device/device_list.hpp"
#include "device/opencl.hpp"

namespace clcheck {

/// An open device with a queue that is in order and profiles.
struct DeviceSession {
    explicit DeviceSession(std::size_t index)
        : info(listDevices().at(index)),
          device(openDevice(info)),
          context(device),
          queue(context, device, CL_QUEUE_PROFILING_ENABLE) {}

    DeviceInfo info;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
};

}  // namespace clcheck
