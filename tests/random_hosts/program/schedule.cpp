#include "schedule.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace random_host {
namespace {

void awaitCallback(cl::Event event) {
    struct Signal {
        std::mutex mutex;
        std::condition_variable changed;
        bool isSet = false;
    } signal;
    const auto notify = [](cl_event, cl_int, void* data) {
        auto& [mutex, changed, isSet] = *static_cast<Signal*>(data);
        const std::lock_guard lock(mutex);
        isSet = true;
        changed.notify_one();
    };
    event.setCallback(CL_COMPLETE, notify, &signal);
    std::unique_lock lock(signal.mutex);
    signal.changed.wait(lock, [&] { return signal.isSet; });
}

}  // namespace

const Queue& Schedule::newQueue(bool isInOrder) {
    const cl::Device device = context_.getInfo<CL_CONTEXT_DEVICES>().front();
    const cl_command_queue_properties reordering =
        isInOrder ? 0 : device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const cl_command_queue_properties profiling = dice_.oneIn(2) ? CL_QUEUE_PROFILING_ENABLE : 0;
    return queues_.emplace_back(
        Queue{cl::CommandQueue(context_, device, reordering | profiling), reordering == 0, profiling != 0});
}

const Queue& Schedule::anyQueue() {
    constexpr std::size_t mostQueues = 4;
    if (queues_.empty() || (queues_.size() < mostQueues && dice_.oneIn(12))) {
        return newQueue(!dice_.oneIn(3));
    }
    return queues_[dice_.below(queues_.size())];
}

std::vector<cl::Event> Schedule::prepare(const Queue& queue, const std::vector<Access>& accesses) {
    std::vector<Issued> earlier;
    for (const auto& [hazards, writes] : accesses) {
        if (hazards->write) {
            earlier.push_back(*hazards->write);
        }
        if (writes) {
            earlier.insert(earlier.end(), hazards->reads.begin(), hazards->reads.end());
        }
    }
    std::vector<cl::Event> waitList;
    for (const Issued& command : earlier) {
        if (command.queue == &queue && queue.isInOrder && !dice_.oneIn(8)) {
            continue;
        }
        if (dice_.oneIn(6)) {
            await(command);
        } else {
            command.queue->handle.flush();
            waitList.push_back(command.event);
        }
    }
    if (waitList.empty() || !dice_.oneIn(4)) {
        return waitList;
    }
    cl::CommandQueue handle = queue.handle;
    if (dice_.oneIn(2)) {
        handle.enqueueBarrierWithWaitList(&waitList);
        return {};
    }
    cl::Event marker;
    handle.enqueueMarkerWithWaitList(&waitList, &marker);
    return {marker};
}

void Schedule::record(const Issued& command, const std::vector<Access>& accesses) {
    for (const auto& [hazards, writes] : accesses) {
        if (writes) {
            *hazards = {.write = command};
            continue;
        }
        // In an in-order queue the last read stands for the earlier ones.
        std::erase_if(hazards->reads,
                      [&](const Issued& read) { return read.queue == command.queue && read.queue->isInOrder; });
        hazards->reads.push_back(command);
    }
}

cl::Event Schedule::newUserEvent() {
    return userEvents_.emplace_back(context_);
}

void Schedule::setUserEvents() {
    opener_ = {};
    for (cl::UserEvent& userEvent : std::exchange(userEvents_, {})) {
        userEvent.setStatus(CL_COMPLETE);
    }
}

void Schedule::setUserEventsSoon() {
    if (userEvents_.empty() || dice_.oneIn(2)) {
        setUserEvents();
        return;
    }
    opener_ = std::jthread([userEvents = std::exchange(userEvents_, {})]() mutable {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        for (cl::UserEvent& userEvent : userEvents) {
            userEvent.setStatus(CL_COMPLETE);
        }
    });
}

void Schedule::poll(const Issued& command) {
    const auto pause = std::chrono::microseconds(dice_.oneIn(2) ? 0 : 200);
    while (command.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
        std::this_thread::sleep_for(pause);
    }
}

void Schedule::await(const Issued& command) {
    setUserEventsSoon();
    command.queue->handle.flush();
    switch (dice_.below(4)) {
        case 0:
            command.queue->handle.finish();
            break;
        case 1:
            poll(command);
            break;
        case 2:
            awaitCallback(command.event);
            break;
        default:
            command.event.wait();
    }
}

void Schedule::glanceAt(const Issued& command) {
    cl::Event event = command.event;
    command.queue->handle.flush();
    const std::size_t way = dice_.below(command.queue->hasProfiling ? 3 : 2);
    if (way == 0) {
        event.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) {});
    }
    // By then the command has most likely ended.
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (cl_int status = 0; way == 1) {
        event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
    } else if (cl_ulong end = 0; way == 2) {
        clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    }
}

void Schedule::finish() {
    setUserEvents();
    for (const Queue& queue : queues_) {
        queue.handle.finish();
    }
}

}  // namespace random_host
