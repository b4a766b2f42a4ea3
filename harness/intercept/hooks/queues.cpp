#include "intercept/hooks/queues.hpp"

#include "intercept/launch/late_footprints.hpp"
#include "intercept/layer/shared_model.hpp"

namespace clcheck::layer {

void followNewQueue(cl_command_queue queue, host::CallSite site) {
    // A device's default queue is given to everyone who creates it.
    if (!detailsOf<host::QueueOrder>(queue)) {
        followQueueProperties(queue);
        recordLateFootprints(site);
    }
}

void followQueueProperties(cl_command_queue queue) {
    const auto properties = cl::CommandQueue(queue, true).getInfo<CL_QUEUE_PROPERTIES>();
    if (const Model model; const auto& object = model.objects().find(queue)) {
        object->details = host::QueueOrder((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0);
    }
}

bool isInOrder(const cl::CommandQueue& queue) {
    return (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

}  // namespace clcheck::layer
