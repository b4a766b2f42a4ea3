// Programs call extension functions directly, past every layer. Command buffers launch kernels that way.

#include <atomic>
#include <string_view>

#include "layer/hooks/hooks.hpp"
#include "layer/objects/buffer_record.hpp"
#include "layer/results.hpp"

namespace clcheck::layer {
namespace {

using EnqueueCommandBuffer = cl_int(CL_API_CALL*)(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*,
                                                  cl_event*);

std::atomic<EnqueueCommandBuffer> driversEnqueueCommandBuffer = nullptr;

void recordCommandBuffer() {
    for (const auto& buffer : buffers().all()) {
        buffer->written->markWritten({buffer->span});
    }
    KernelLog& log = resultsOf({.caseName = "(command buffers)"}, "").log;
    log.add({uncheckedBecause("it was enqueued in a command buffer (cl_khr_command_buffer)")}, 1);
    log.countLaunch(false, {});
}

cl_int CL_API_CALL enqueueCommandBuffer(cl_uint queueCount, cl_command_queue* queues, void* commands, cl_uint waitCount,
                                        const cl_event* waitList, cl_event* event) {
    const cl_int status = driversEnqueueCommandBuffer.load()(queueCount, queues, commands, waitCount, waitList, event);
    if (status == CL_SUCCESS) {
        const OwnCalls own(true);
        contained(recordCommandBuffer);
    }
    return status;
}

/// A plain function can stand for one driver only: the first that is asked.
void* watchExtension(const char* name, void* function) {
    if (function == nullptr || std::string_view(name) != "clEnqueueCommandBufferKHR") {
        return function;
    }
    const auto offered = reinterpret_cast<EnqueueCommandBuffer>(function);
    EnqueueCommandBuffer none = nullptr;
    driversEnqueueCommandBuffer.compare_exchange_strong(none, offered);
    return driversEnqueueCommandBuffer == offered ? reinterpret_cast<void*>(enqueueCommandBuffer) : function;
}

}  // namespace

void hookExtensions(Dispatch& table) {
    intercept<&Dispatch::clGetExtensionFunctionAddressForPlatform>(
        table, [](auto next, cl_platform_id platform, const char* name) {
            return watchExtension(name, next(platform, name));
        });
}

}  // namespace clcheck::layer
