// Everything by which the program orders commands, or learns that they are over.

#include "intercept/callbacks/command_callbacks.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/initialisation.hpp"

namespace clcheck::layer {
namespace {

/// `clock` is taken before the call, since other threads may enqueue more while this one waits.
void waitFor(Call& call, host::Clock clock) {
    call.markAsWait();
    if (Model model; clock.isComplete()) {
        return;
    }
    call.onSuccess = [clock = std::move(clock), site = call.site()](void*) { Model().checker().wait(clock, site); };
    call.onFailure = [wait = call.onSuccess](Diagnosis& diagnosis, void*) {
        if (diagnosis.status() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
            wait(nullptr);
        }
    };
}

host::Clock clockOfQueue(cl_command_queue queue) {
    const Model model;
    const auto* order = model.objects().detailsOf<host::QueueOrder>(queue);
    return order == nullptr ? host::Clock{} : order->everything();
}

host::Clock clockOfEvents(cl_uint count, const cl_event* events) {
    const Model model;
    host::Clock clock;
    for (cl_event event : std::span(events, events == nullptr ? 0 : count)) {
        if (const auto* command = model.objects().detailsOf<host::CommandPointer>(event)) {
            clock.join((*command)->clock);
        }
    }
    return clock;
}

void followBlocker(Call& call, bool isUserEvent) {
    call.onSuccess = [&call, isUserEvent](void* event) {
        if (isUserEvent) {
            addBlocker(Blocker::UserEvent);
        }
        const auto blocker = std::make_shared<host::Command>(host::Command{
            .function = call.function(), .site = call.site(), .tick = host::Tick::ofNewBlocker(isUserEvent)});
        blocker->clock.add(blocker->tick);
        Model().objects().find(event)->details = blocker;
    };
}

void hookEvents(Dispatch& table) {
    const auto createBlocker = [](Call& call, auto...) { followBlocker(call, false); };
    hook<CLCHECK_ENTRY(clCreateUserEvent)>(table, [](Call& call, auto...) { followBlocker(call, true); });
    hook<CLCHECK_ENTRY(clCreateEventFromGLsyncKHR)>(table, createBlocker);
    hook<CLCHECK_ENTRY(clCreateEventFromEGLSyncKHR)>(table, createBlocker);
    hook<CLCHECK_ENTRY(clSetUserEventStatus)>(table, [](Call& call, cl_event event, cl_int status) {
        const auto blocker = detailsOf<host::CommandPointer>(event);
        const bool isUserEvent = blocker && (*blocker)->queue == nullptr;
        call.onFailure = [=](Diagnosis& diagnosis, void*) {
            if (status > CL_COMPLETE) {
                diagnosis.add(CL_INVALID_VALUE, "the status {} is neither CL_COMPLETE nor negative", status);
            } else if (blocker) {
                diagnosis.add(diagnosis.status(), "the event is {}", isUserEvent ? "set already" : "no user event");
            }
        };
        call.onSuccess = [](void*) { removeBlocker(Blocker::UserEvent); };
        if (isUserEvent && status <= CL_COMPLETE) {
            const host::CallSite site = call.site();
            Model().checker().wait((*blocker)->clock, site);
        }
    });
    hook<CLCHECK_ENTRY(clSetEventCallback)>(table, [](Call& call, cl_event event, auto, auto& notify, void*& data) {
        relayEventCallback(call, event, notify, data);
    });
}

}  // namespace

void hookWaits(Dispatch& table) {
    hookEvents(table);
    hook<CLCHECK_ENTRY(clFlush)>(table);
    hook<CLCHECK_ENTRY(clFinish)>(table,
                                  [](Call& call, cl_command_queue queue) { waitFor(call, clockOfQueue(queue)); });
    hook<CLCHECK_ENTRY(clWaitForEvents)>(
        table, [](Call& call, cl_uint count, const cl_event* events) { waitFor(call, clockOfEvents(count, events)); });
    hook<CLCHECK_ENTRY(clEnqueueMarker)>(table,
                                         [](Call& call, auto...) { call.request().fence = {.followsAll = true}; });
    hook<CLCHECK_ENTRY(clEnqueueBarrier)>(
        table, [](Call& call, auto...) { call.request().fence = {.followsAll = true, .precedesAll = true}; });
    hook<CLCHECK_ENTRY(clEnqueueWaitForEvents)>(
        table, [](Call& call, auto...) { call.request().fence = {.precedesAll = true}; });
    hook<CLCHECK_ENTRY(clEnqueueMarkerWithWaitList)>(
        table, [](Call& call, auto, cl_uint count, auto...) { call.request().fence = {.followsAll = count == 0}; });
    hook<CLCHECK_ENTRY(clEnqueueBarrierWithWaitList)>(table, [](Call& call, auto, cl_uint count, auto...) {
        call.request().fence = {.followsAll = count == 0, .precedesAll = true};
    });
    hook<CLCHECK_ENTRY(clEnqueueNativeKernel)>(
        table, [](Call& call, auto, auto& function, void*& arguments, size_t& size, cl_uint count, const cl_mem* memory,
                  auto& places, auto...) {
            relayNativeKernel(call, function, arguments, size, count, places);
            for (cl_mem handle : std::span(memory, memory == nullptr ? 0 : count)) {
                stopTrackingInitialisation(handle);
            }
        });
}

}  // namespace clcheck::layer
