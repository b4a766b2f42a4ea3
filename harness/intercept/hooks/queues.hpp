#pragma once

#include "driver/devices/opencl.hpp"
#include "intercept/model/call_site.hpp"

namespace clcheck::layer {

/// For a queue that the model has just been given.
void followNewQueue(cl_command_queue queue, host::CallSite site);
/// Tells the model in which order the queue's commands run from now on.
void followQueueProperties(cl_command_queue queue);

bool isInOrder(const cl::CommandQueue& queue);

}  // namespace clcheck::layer
