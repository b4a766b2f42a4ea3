// Keeps count of user events, and collects deferred launches wherever the program may learn that they are over.

#include "layer/hooks/hooks.hpp"
#include "layer/launch/deferred_launches.hpp"
#include "layer/launch/host_gates.hpp"

namespace clcheck::layer {
namespace {

template <auto... Entries>
void collectAfterWaits(Dispatch& table) {
    (after<Entries>(table, [](auto...) { collectAfterWaiting(); }), ...);
}

void collectAfterTransfer(cl_bool isBlocking) {
    isBlocking != CL_FALSE ? collectAfterWaiting() : collectFinishedLaunches();
}

template <auto... Entries>
void collectAfterReads(Dispatch& table) {
    (after<Entries>(table,
                    [](cl_command_queue, cl_mem, cl_bool isBlocking, auto...) { collectAfterTransfer(isBlocking); }),
     ...);
}

template <auto... Entries>
void collectAfterMaps(Dispatch& table) {
    (after<Entries>(
         table, [](void*, cl_command_queue, cl_mem, cl_bool isBlocking, auto...) { collectAfterTransfer(isBlocking); }),
     ...);
}

template <auto... Entries>
void collectBefore(Dispatch& table) {
    (before<Entries>(table, [](auto...) { collectFinishedLaunches(); }), ...);
}

}  // namespace

void hookEvents(Dispatch& table) {
    after<&Dispatch::clCreateUserEvent>(table, [](auto...) { closeGate(); });
    after<&Dispatch::clSetUserEventStatus>(table, [](auto...) { openGate(); });
    collectAfterWaits<&Dispatch::clFinish, &Dispatch::clWaitForEvents>(table);
    collectAfterReads<&Dispatch::clEnqueueReadBuffer, &Dispatch::clEnqueueReadBufferRect,
                      &Dispatch::clEnqueueReadImage>(table);
    collectAfterMaps<&Dispatch::clEnqueueMapBuffer, &Dispatch::clEnqueueMapImage>(table);
    after<&Dispatch::clGetEventInfo>(table, [](auto...) { collectFinishedLaunches(); });
    // A deferred launch holds references to these.
    collectBefore<&Dispatch::clReleaseMemObject, &Dispatch::clReleaseCommandQueue, &Dispatch::clReleaseContext>(table);
}

}  // namespace clcheck::layer
