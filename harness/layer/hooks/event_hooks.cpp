// Keeps count of the gates, and collects deferred launches wherever the program may learn that they are over.

#include "layer/hooks/hooks.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"

namespace clcheck::layer {
namespace {

using EventNotifier = void(CL_CALLBACK*)(cl_event, cl_int, void*);

struct EventCallback {
    EventNotifier notify;
    void* data;
};

void CL_CALLBACK runEventCallback(cl_event event, cl_int status, void* data) {
    const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(data));
    const OwnCalls theProgramsCalls(false);
    const bool wasInside = std::exchange(insideCallback(), true);
    callback->notify(event, status, callback->data);
    insideCallback() = wasInside;
    openGate();
}

void hookGates(Dispatch& table) {
    after<&Dispatch::clCreateUserEvent>(table, [](auto...) { closeGate(); });
    after<&Dispatch::clSetUserEventStatus>(table, [](auto...) { openGate(); });
    intercept<&Dispatch::clSetEventCallback>(
        table, [](auto next, cl_event event, cl_int when, EventNotifier notify, void* data) {
            if (notify == nullptr) {
                return next(event, when, notify, data);
            }
            closeGate();
            auto* callback = new EventCallback{notify, data};
            const cl_int status = next(event, when, runEventCallback, callback);
            if (status != CL_SUCCESS) {
                delete callback;
                openGate();
            }
            return status;
        });
    intercept<&Dispatch::clEnqueueNativeKernel>(
        table, [](auto next, auto queue, auto function, auto arguments, auto size, auto bufferCount, auto bufferList,
                  auto places, auto waitCount, auto waitList, cl_event* event) {
            closeGate();
            cl::Event done;
            const cl_int status =
                next(queue, function, arguments, size, bufferCount, bufferList, places, waitCount, waitList, &done());
            if (status != CL_SUCCESS) {
                openGate();
                return status;
            }
            contained([&] { done.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { openGate(); }); });
            if (event != nullptr) {
                *event = std::exchange(done(), nullptr);
            }
            return status;
        });
}

template <auto... Entries>
void collectAfter(Dispatch& table) {
    (after<Entries>(table, [](auto...) { collectFinishedLaunches(); }), ...);
}

template <auto... Entries>
void collectBefore(Dispatch& table) {
    (before<Entries>(table, [](auto...) { collectFinishedLaunches(); }), ...);
}

}  // namespace

void hookEvents(Dispatch& table) {
    hookGates(table);
    collectAfter<&Dispatch::clFinish, &Dispatch::clWaitForEvents, &Dispatch::clEnqueueReadBuffer,
                 &Dispatch::clEnqueueReadBufferRect, &Dispatch::clEnqueueReadImage, &Dispatch::clEnqueueMapBuffer,
                 &Dispatch::clEnqueueMapImage, &Dispatch::clGetEventInfo>(table);
    // A deferred launch holds references to these.
    collectBefore<&Dispatch::clReleaseMemObject, &Dispatch::clReleaseCommandQueue, &Dispatch::clReleaseContext>(table);
}

}  // namespace clcheck::layer
