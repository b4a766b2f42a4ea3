#pragma once

#include <algorithm>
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

    /// Waits only where the driver compiles first, since others may never report the running state.
    void awaitStart(const cl::Event& kernel) const {
        queue.flush();
        // A kernel that is compiled already starts at once.
        for (int pause = 10; info.quirks.has(Quirk::CompilesAtLaunch) &&
                             kernel.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING;
             pause = std::min(2 * pause, 500)) {
            std::this_thread::sleep_for(std::chrono::microseconds(pause));
        }
    }

    DeviceInfo info;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
};

}  // namespace clcheck
