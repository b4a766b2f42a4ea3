#pragma once

#include <memory>
#include <mutex>

#include "driver/devices/opencl.hpp"

namespace clcheck::layer {

/// The layer's own in-order queue in a context. Unlike the program's queues, it never waits for the program.
class ServiceQueue {
public:
    /// Shared by the buffers of the context, and gone with the last of them.
    static std::shared_ptr<ServiceQueue> of(cl_context context);

    explicit ServiceQueue(cl_context context) : context_(context) {}

    /// The queue is made at the first call, on that call's device.
    cl::CommandQueue get(cl_device_id device);
    void close();

private:
    std::mutex mutex_;
    cl_context context_;
    cl::CommandQueue queue_;
};

}  // namespace clcheck::layer
