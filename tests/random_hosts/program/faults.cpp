#include "worker.hpp"

namespace random_host {

void Worker::plant(const std::string& fault, std::size_t launchesBefore) {
    const std::map<std::string, std::function<void()>> ofLaunches{
        {"out_of_bounds", [&] { bumpWrongly(1, 1, launchesBefore); }},
        {"race", [&] { bumpWrongly(0, 0, launchesBefore); }},
        {"unwritten", [&] { readUnwritten(launchesBefore); }},
        {"dropped_dependency", [&] { dropDependency(launchesBefore); }},
        {"launch_while_mapped", [&] { launchWhileMapped(launchesBefore); }}};
    const std::map<std::string, std::function<void()>> ofTransfers{{"changed_source", [&] { spoilSource(false); }},
                                                                   {"freed_source", [&] { spoilSource(true); }},
                                                                   {"host_overrun", [&] { overrunHostMemory(); }},
                                                                   {"use_after_release", [&] { useAfterRelease(); }}};
    if (ofLaunches.contains(fault)) {
        ofLaunches.at(fault)();
        return;
    }
    const Launch launch = anyLaunch();
    launchMany(schedule_.anyQueue(), launch, launchesBefore, launch);
    ofTransfers.at(fault)();
}

/// Only data differs from the launches before.
void Worker::bumpWrongly(cl_uint stride, cl_uint shift, std::size_t launchesBefore) {
    const Launch usual = anyLaunch("bump");
    Values table(shared_.table.getInfo<CL_MEM_SIZE>() / sizeof(cl_uint));
    table[0] = stride;
    table[1] = shift;
    Launch wrong = usual;
    wrong.table = cl::Buffer(shared_.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table.size() * sizeof(cl_uint),
                             table.data());
    launchMany(schedule_.anyQueue(), usual, launchesBefore, wrong);
    schedule_.setUserEvents();
}

void Worker::readUnwritten(std::size_t launchesBefore) {
    const Launch usual = anyLaunch();
    Launch wrong = usual;
    wrong.src.buffer = cl::Buffer(shared_.context, CL_MEM_READ_WRITE, usual.src.size);
    if (dice_.oneIn(2)) {
        const View allButLast{wrong.src.buffer, 0, usual.src.size - sizeof(cl_uint), usual.src.hazards};
        fill(allButLast);
    }
    launchMany(schedule_.anyQueue(), usual, launchesBefore, wrong);
    schedule_.setUserEvents();
}

void Worker::dropDependency(std::size_t launchesBefore) {
    const Launch producer = anyLaunch();
    const Queue& first = schedule_.anyQueue();
    launchMany(first, producer, launchesBefore, producer);
    // All else is in order, so only the two commands below can meet.
    schedule_.finish();
    Issued produced{.queue = &first};
    enqueueLaunch(producer, first.handle, nullptr, &produced.event);
    if (!dice_.oneIn(4)) {
        schedule_.glanceAt(produced);
    }
    const Queue* second = &schedule_.anyQueue();
    second = second == &first && first.isInOrder ? &schedule_.newQueue(true) : second;
    Values values(producer.dst.length());
    if (dice_.oneIn(2)) {
        second->handle.enqueueReadBuffer(producer.dst.buffer, CL_TRUE, 0, producer.dst.size, values.data());
    } else {
        enqueueLaunch({"shade", producer.src, producer.dst, shared_.table}, second->handle, nullptr, nullptr);
    }
    schedule_.finish();
}

void Worker::launchWhileMapped(std::size_t launchesBefore) {
    const Launch launch = anyLaunch();
    const Queue& queue = schedule_.anyQueue();
    launchMany(queue, launch, launchesBefore, launch);
    schedule_.finish();
    void* memory = queue.handle.enqueueMapBuffer(launch.src.buffer, CL_TRUE, CL_MAP_WRITE, 0, launch.src.size);
    enqueueLaunch(launch, queue.handle, nullptr, nullptr);
    schedule_.finish();
    queue.handle.enqueueUnmapMemObject(launch.src.buffer, memory);
    schedule_.finish();
}

void Worker::spoilSource(bool frees) {
    const View view = anyView();
    const Queue& queue = schedule_.anyQueue();
    const auto accesses = accessesOf(&view, nullptr);
    const std::vector<cl::Event> waitList = schedule_.prepare(queue, accesses);
    // Behind a pending user event the source would still be the program's.
    schedule_.setUserEvents();
    Values values = randomValues(view.length());
    Issued command{.queue = &queue};
    queue.handle.enqueueWriteBuffer(view.buffer, CL_FALSE, view.offset, view.size, values.data(), &waitList,
                                    &command.event);
    Schedule::record(command, accesses);
    if (dice_.oneIn(2)) {
        schedule_.glanceAt(command);
    }
    if (frees) {
        values = Values();
    } else {
        ++values[dice_.below(values.size())];
    }
    schedule_.await(command);
}

void Worker::overrunHostMemory() {
    const View view = anyView();
    Values values(view.length() - 1);
    issue(schedule_.anyQueue(), accessesOf(nullptr, &view), true,
          [&](auto& handle, WaitList waitList, cl::Event* event) {
              handle.enqueueReadBuffer(view.buffer, CL_TRUE, view.offset, view.size, values.data(), waitList, event);
          });
}

void Worker::useAfterRelease() {
    cl_mem stale = clCreateBuffer(shared_.context(), CL_MEM_READ_WRITE, sizeof(cl_uint), nullptr, nullptr);
    clReleaseMemObject(stale);
    for (std::size_t count = dice_.below(10); count > 0; --count) {
        step();
    }
    const cl_uint value = 0;
    clEnqueueFillBuffer(schedule_.anyQueue().handle(), stale, &value, sizeof value, 0, sizeof value, 0, nullptr,
                        nullptr);
}

}  // namespace random_host
