#include "intercept/launch/service_queue.hpp"

#include "intercept/hooks/intercept.hpp"
#include "intercept/objects/weak_cache.hpp"

namespace clcheck::layer {

std::shared_ptr<ServiceQueue> ServiceQueue::of(cl_context context) {
    return processWide<WeakCache<cl_context, ServiceQueue>>().obtain(context, context);
}

cl::CommandQueue ServiceQueue::get(cl_device_id device) {
    const std::lock_guard lock(mutex_);
    if (queue_() == nullptr) {
        queue_ = cl::CommandQueue(cl::Context(context_, true), cl::Device(device, true));
    }
    return queue_;
}

void ServiceQueue::close() {
    const std::lock_guard lock(mutex_);
    queue_ = cl::CommandQueue();
}

}  // namespace clcheck::layer
