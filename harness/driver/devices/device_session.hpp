#pragma once

#include <thread>

#include "driver/devices/device_list.hpp"
#include "driver/devices/opencl.hpp"

namespace clcheck {

/// An open device with a queue that is in order and profiles.
struct DeviceSession {
    explicit DeviceSession(std::size_t index)
        : info(listDevices().at(index)),
          device(openDevice(info)),
          context(device),
          queue(context, device, CL_QUEUE_PROFILING_ENABLE) {}

    /// PoCL compiles a kernel for its group size between submitting and running it. Other drivers may never report the
    /// running state.
    void awaitStart(const cl::Event& kernel) const {
        queue.flush();
        while (info.isPocl() && kernel.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING) {
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
    }

    DeviceInfo info;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
};

}  // namespace clcheck
