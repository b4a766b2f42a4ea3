#include <chrono>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

#include "rig.hpp"

namespace host {
namespace {

/// The driver's threads give up their references a moment after clFinish returns.
void printReferenceCounts(const Rig& rig, const cl::Kernel& kernel, const cl::Buffer& buffer) {
    rig.queue.finish();
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    std::cout << "references: " << buffer.getInfo<CL_MEM_REFERENCE_COUNT>() << ' '
              << kernel.getInfo<CL_KERNEL_REFERENCE_COUNT>() << ' ' << rig.program.getInfo<CL_PROGRAM_REFERENCE_COUNT>()
              << ' ' << rig.queue.getInfo<CL_QUEUE_REFERENCE_COUNT>() << ' '
              << rig.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>() << '\n';
}

void queries(const Words& /*words*/) {
    Rig rig;
    rig.queue = cl::CommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE);
    const cl::Buffer data = rig.filled();
    cl::Kernel kernel(rig.program, "reverse");
    kernel.setArg(0, data);
    kernel.setArg(1, cl::Local(16 * sizeof(int)));
    cl::Event done;
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16, nullptr, &done);
    rig.print(data);
    std::cout << kernel.getInfo<CL_KERNEL_NUM_ARGS>() << ' '
              << kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(rig.device) << ' '
              << kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(rig.device) << ' ' << data.getInfo<CL_MEM_SIZE>()
              << ' ' << rig.program.getInfo<CL_PROGRAM_KERNEL_NAMES>() << rig.program.getInfo<CL_PROGRAM_SOURCE>()
              << done.getInfo<CL_EVENT_COMMAND_TYPE>() << ' '
              << (done.getInfo<CL_EVENT_COMMAND_QUEUE>()() == rig.queue()) << ' '
              << (done.getProfilingInfo<CL_PROFILING_COMMAND_END>() >=
                  done.getProfilingInfo<CL_PROFILING_COMMAND_START>())
              << '\n';
    printReferenceCounts(rig, kernel, data);
}

void lifetimes(const Words& /*words*/) {
    std::promise<void> contextIsGone;
    {
        const Rig rig;
        clSetContextDestructorCallback(
            rig.context(), [](cl_context, void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); },
            &contextIsGone);
        const cl::Buffer half = rig.uninitialised(2 * elements);
        rig.addOne(rig.filled(), half);
        rig.queue.finish();
    }
    const bool isGone = contextIsGone.get_future().wait_for(std::chrono::seconds(20)) == std::future_status::ready;
    std::cout << (isGone ? "the context is gone\n" : "the context lives on\n");
}

void errors(const Words& /*words*/) {
    const Rig rig;
    const Rig other;
    const cl::Buffer src = rig.filled();
    const cl::Buffer dst = rig.filled();
    const cl::Kernel kernel = rig.addOneKernel(src, dst);
    const auto attempt = [](cl_command_queue queue, cl_kernel launched, cl_uint dimensions, size_t local) {
        std::cout << clEnqueueNDRangeKernel(queue, launched, dimensions, nullptr, &elements, &local, 0, nullptr,
                                            nullptr)
                  << ' ';
    };
    attempt(rig.queue(), kernel(), 0, 16);
    attempt(rig.queue(), kernel(), 1, 7);
    attempt(other.queue(), kernel(), 1, 16);
    attempt(nullptr, kernel(), 1, 16);
    attempt(rig.queue(), cl::Kernel(rig.program, "add_one")(), 1, 16);
    std::cout << clSetKernelArg(kernel(), 2, sizeof(cl_mem), &src()) << ' ' << clSetKernelArg(kernel(), 0, 1, "")
              << ' ';
    attempt(rig.queue(), kernel(), 1, 16);
    rig.print(dst);
}

void platforms(const Words& /*words*/) {
    std::vector<cl::Platform> all;
    cl::Platform::get(&all);
    for (const cl::Platform& platform : all) {
        std::cout << platform.getInfo<CL_PLATFORM_NAME>() << '\n';
    }
}

void task(const Words& /*words*/) {
    Rig rig;
    std::vector<cl::Kernel> kernels;
    rig.program.createKernels(&kernels);
    const cl::Buffer state = rig.filled({123456789});
    for (cl::Kernel& kernel : kernels) {
        if (kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() == "hash") {
            kernel.setArg(0, state);
            cl::Event done;
            clEnqueueTask(rig.queue(), kernel.clone()(), 0, nullptr, &done());
            std::cout << done.getInfo<CL_EVENT_COMMAND_TYPE>() << '\n';
        }
    }
    rig.print(state);
}

/// Two contexts with two threads each, and a queue per thread.
void threads(const Words& /*words*/) {
    const std::array<Rig, 2> rigs;
    std::vector<std::jthread> workers;
    workers.reserve(4);
    for (int index = 0; index < 4; ++index) {
        workers.emplace_back([rig = rigs[index % 2]]() mutable {
            rig.queue = cl::CommandQueue(rig.context, rig.device);
            cl::Buffer data = rig.filled();
            for (int round = 0; round < 25; ++round) {
                const cl::Buffer next = rig.uninitialised();
                rig.addOne(data, next);
                data = next;
            }
            rig.print(data);
        });
    }
}

/// The input arrives through another queue, after the launches that read it were enqueued.
void userEvent(const Words& words) {
    const Rig rig;
    cl::UserEvent userEvent(rig.context);
    const cl::Buffer src = rig.uninitialised();
    const cl::Buffer middle = rig.uninitialised();
    const cl::Buffer dst = rig.filled();
    const cl::Event first = rig.addOne(src, middle, elements, {userEvent});
    rig.addOne(middle, dst);
    std::cout << (first.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING ? "held\n" : "not held\n");
    const cl::CommandQueue side(rig.context, rig.device);
    side.enqueueWriteBuffer(src, CL_TRUE, 0, std::stoi(words.at(0)) * sizeof(int), counting().data());
    userEvent.setStatus(CL_COMPLETE);
    rig.print(dst);
    std::_Exit(0);
}

/// The callback wants a lock that is held during a launch, and then launches a kernel itself.
void callback(const Words& /*words*/) {
    struct Shared {
        Rig rig;
        cl::Buffer src = rig.filled();
        cl::Buffer dst = rig.filled();
        std::mutex mutex;
        std::promise<void> launched;
    } shared;
    {
        const std::lock_guard lock(shared.mutex);
        cl::UserEvent userEvent(shared.rig.context);
        shared.rig.addOne(shared.src, shared.dst, elements, {userEvent})
            .setCallback(
                CL_COMPLETE,
                [](cl_event, cl_int, void* data) {
                    auto& [rig, src, dst, mutex, launched] = *static_cast<Shared*>(data);
                    const std::lock_guard held(mutex);
                    rig.addOne(src, dst);
                    launched.set_value();
                },
                &shared);
        userEvent.setStatus(CL_COMPLETE);
        shared.rig.addOne(shared.dst, shared.src);
        shared.rig.queue.flush();
    }
    shared.launched.get_future().wait();
    shared.rig.print(shared.dst);
}

void outOfOrder(const Words& /*words*/) {
    Rig rig;
    rig.queue = cl::CommandQueue(rig.context, rig.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl::UserEvent userEvent(rig.context);
    std::vector<cl::Buffer> stages{rig.filled()};
    cl::Event last = userEvent;
    for (int round = 0; round < 8; ++round) {
        stages.push_back(rig.uninitialised());
        last = rig.addOne(stages[round], stages[round + 1], elements, {last});
    }
    const cl::Buffer free = rig.uninitialised();
    rig.addOne(rig.filled(), free).wait();
    userEvent.setStatus(CL_COMPLETE);
    last.wait();
    rig.print(free);
    rig.print(stages.back());
}

}  // namespace

Scenarios apiScenarios() {
    return {{"queries", queries},        {"lifetimes", lifetimes}, {"errors", errors},        {"task", task},
            {"platforms", platforms},    {"threads", threads},     {"user-event", userEvent}, {"callback", callback},
            {"out-of-order", outOfOrder}};
}

}  // namespace host
