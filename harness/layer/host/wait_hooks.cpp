// Everything by which the program orders commands, or learns that they are over.

#include "layer/host/observe.hpp"

namespace clcheck::layer {
namespace {

using EventListener = void(CL_CALLBACK*)(cl_event, cl_int, void*);

struct ObservedCallback {
    EventListener notify;
    void* data;
    host::ObjectPointer event;
    host::CallSite site;
};

void endCallback(ObservedCallback* callback) {
    const Model model;
    model.objects().endCallback(callback->event);
    delete callback;
}

void CL_CALLBACK runObservedCallback(cl_event event, cl_int status, void* data) {
    auto* callback = static_cast<ObservedCallback*>(data);
    contained([&] {
        const Model model;
        const auto* command = std::get_if<host::CommandPointer>(&callback->event->details);
        if (command != nullptr && status <= CL_COMPLETE) {
            model.checker().wait((*command)->clock, callback->site);
        }
    });
    callback->notify(event, status, callback->data);
    contained([&] { endCallback(callback); });
}

/// `clock` is taken before the call, since other threads may enqueue more while this one waits.
void waitFor(Call& call, host::Clock clock) {
    if (Model model; clock.isComplete()) {
        return;
    }
    call.onSuccess = [clock = std::move(clock), site = call.site()](void*) { Model().checker().wait(clock, site); };
    call.onFailure = [wait = call.onSuccess](host::Diagnosis& diagnosis, void*) {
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

void followGate(Call& call) {
    call.onSuccess = [&call](void* event) {
        const auto gate = std::make_shared<host::Command>(
            host::Command{.function = call.function(), .site = call.site(), .tick = host::Tick::ofNewGate()});
        gate->clock.add(gate->tick);
        Model().objects().find(event)->details = gate;
    };
}

void observeEvents(Dispatch& table) {
    const auto createGate = [](Call& call, auto...) { followGate(call); };
    observe<CLCHECK_ENTRY(clCreateUserEvent)>(table, createGate);
    observe<CLCHECK_ENTRY(clCreateEventFromGLsyncKHR)>(table, createGate);
    observe<CLCHECK_ENTRY(clCreateEventFromEGLSyncKHR)>(table, createGate);
    observe<CLCHECK_ENTRY(clSetUserEventStatus)>(table, [](Call& call, cl_event event, cl_int status) {
        const auto gate = detailsOf<host::CommandPointer>(event);
        const bool isUserEvent = gate && (*gate)->queue == nullptr;
        call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
            if (status > CL_COMPLETE) {
                diagnosis.add(CL_INVALID_VALUE, "the status {} is neither CL_COMPLETE nor negative", status);
            } else if (gate) {
                diagnosis.add(diagnosis.status(), "the event is {}", isUserEvent ? "set already" : "no user event");
            }
        };
        if (isUserEvent && status <= CL_COMPLETE) {
            const host::CallSite site = call.site();
            Model().checker().wait((*gate)->clock, site);
        }
    });
    observe<CLCHECK_ENTRY(clSetEventCallback)>(
        table, [](Call& call, cl_event event, auto, EventListener& notify, void*& data) {
            const host::CallSite site = call.site();
            const Model model;
            const host::ObjectPointer& object = model.objects().find(event, host::ObjectType::Event);
            if (notify != nullptr && object && object->isAlive()) {
                model.objects().holdForCallback(object);
                auto* callback = new ObservedCallback{std::exchange(notify, runObservedCallback), data, object, site};
                data = callback;
                call.onFailure = [callback](host::Diagnosis&, void*) { endCallback(callback); };
            }
        });
}

}  // namespace

void observeWaits(Dispatch& table) {
    observeEvents(table);
    observe<CLCHECK_ENTRY(clFlush)>(table);
    observe<CLCHECK_ENTRY(clFinish)>(table,
                                     [](Call& call, cl_command_queue queue) { waitFor(call, clockOfQueue(queue)); });
    observe<CLCHECK_ENTRY(clWaitForEvents)>(
        table, [](Call& call, cl_uint count, const cl_event* events) { waitFor(call, clockOfEvents(count, events)); });
    observe<CLCHECK_ENTRY(clEnqueueMarker)>(table,
                                            [](Call& call, auto...) { call.request().fence = {.followsAll = true}; });
    observe<CLCHECK_ENTRY(clEnqueueBarrier)>(
        table, [](Call& call, auto...) { call.request().fence = {.followsAll = true, .precedesAll = true}; });
    observe<CLCHECK_ENTRY(clEnqueueWaitForEvents)>(
        table, [](Call& call, auto...) { call.request().fence = {.precedesAll = true}; });
    observe<CLCHECK_ENTRY(clEnqueueMarkerWithWaitList)>(
        table, [](Call& call, auto, cl_uint count, auto...) { call.request().fence = {.followsAll = count == 0}; });
    observe<CLCHECK_ENTRY(clEnqueueBarrierWithWaitList)>(table, [](Call& call, auto, cl_uint count, auto...) {
        call.request().fence = {.followsAll = count == 0, .precedesAll = true};
    });
    observe<CLCHECK_ENTRY(clEnqueueNativeKernel)>(table,
                                                  [](Call& call, auto...) { call.request().runsHostCode = true; });
}

}  // namespace clcheck::layer
