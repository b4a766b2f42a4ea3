// Each sort of callback wants a lock that the program holds while it launches.

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

#include "rig.hpp"

namespace host {
namespace {

/// A callback's data.
struct Rendezvous {
    std::mutex mutex;
    std::promise<void> called;

    static void attend(void* data) {
        auto& rendezvous = *static_cast<Rendezvous*>(data);
        const std::lock_guard lock(rendezvous.mutex);
        rendezvous.called.set_value();
    }

    void await() {
        const bool wasCalled = called.get_future().wait_for(std::chrono::seconds(60)) == std::future_status::ready;
        std::cout << (wasCalled ? "called\n" : "never called\n");
        const std::lock_guard untilItHasReturned(mutex);
    }
};

/// Keeps the queue busy for longer than the next few calls take.
void enqueueSlowFills(const Rig& rig) {
    constexpr std::size_t count = 1 << 22;
    const cl::Buffer large = rig.uninitialised(count);
    for (int round = 0; round < 20; ++round) {
        rig.queue.enqueueFillBuffer(large, round, 0, count * sizeof(int));
    }
}

void enqueueCallback(const std::string& sort, const Rig& rig, Rendezvous& rendezvous) {
    Rendezvous* const data = &rendezvous;
    const bool hasNativeKernels = (rig.device.getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) != 0;
    if (sort == "svm-free") {
        void* memory = clSVMAlloc(rig.context(), CL_MEM_READ_WRITE, bytes, 0);
        clEnqueueSVMFree(
            rig.queue(), 1, &memory, [](cl_command_queue, cl_uint, void**, void* own) { Rendezvous::attend(own); },
            data, 0, nullptr, nullptr);
    } else if (sort == "native" && hasNativeKernels) {
        void* arguments = data;
        clEnqueueNativeKernel(
            rig.queue(), [](void* copy) { Rendezvous::attend(*static_cast<void**>(copy)); }, &arguments,
            sizeof arguments, 0, nullptr, nullptr, 0, nullptr, nullptr);
    } else {
        cl::Event marker;
        rig.queue.enqueueMarkerWithWaitList(nullptr, &marker);
        marker.setCallback(
            CL_COMPLETE, [](cl_event, cl_int, void* own) { Rendezvous::attend(own); }, data);
    }
}

void lockedLaunch(const Words& words) {
    const Rig rig;
    const cl::Buffer src = rig.filled();
    const cl::Buffer dst = rig.filled();
    Rendezvous rendezvous;
    rig.addOne(src, dst).wait();
    enqueueSlowFills(rig);
    std::unique_lock lock(rendezvous.mutex, std::defer_lock);
    if (words.at(0) == "buffer-destructor") {
        cl::Buffer doomed = rig.filled();
        doomed.setDestructorCallback([](cl_mem, void* data) { Rendezvous::attend(data); }, &rendezvous);
        rig.queue.enqueueCopyBuffer(src, doomed, 0, 0, bytes);
        // Outside the lock, since a driver may call back at once.
        doomed = cl::Buffer();
        lock.lock();
    } else {
        lock.lock();
        enqueueCallback(words.at(0), rig, rendezvous);
    }
    rig.addOne(dst, src);
    rig.addOne(src, dst);
    lock.unlock();
    rig.print(dst);
    rendezvous.await();
}

void firstLaunchInCallback(const Words& /*words*/) {
    struct Shared {
        Rig rig;
        cl::Buffer data = rig.filled();
        Rendezvous rendezvous;
    } shared;
    enqueueSlowFills(shared.rig);
    cl::Event marker;
    shared.rig.queue.enqueueMarkerWithWaitList(nullptr, &marker);
    const auto launch = [](cl_event, cl_int, void* data) {
        auto& own = *static_cast<Shared*>(data);
        own.rig.addOne(own.data, own.data);
        Rendezvous::attend(&own.rendezvous);
    };
    marker.setCallback(CL_COMPLETE, launch, &shared);
    shared.rig.queue.flush();
    shared.rendezvous.await();
    shared.rig.print(shared.data);
}

/// Makes no call after it has given up the context, whose last launch has not started yet.
void contextOutlivedByLaunch(const Words& /*words*/) {
    Rendezvous rendezvous;
    {
        const Rig rig;
        clSetContextDestructorCallback(
            rig.context(), [](cl_context, void* data) { Rendezvous::attend(data); }, &rendezvous);
        cl::UserEvent userEvent(rig.context);
        enqueueSlowFills(rig);
        const cl::Buffer data = rig.filled();
        rig.addOne(data, data, elements, {userEvent});
        userEvent.setStatus(CL_COMPLETE);
    }
    rendezvous.await();
}

void destructorOrder(const Words& /*words*/) {
    const Rig rig;
    Rendezvous rendezvous;
    cl::Buffer dst = rig.filled();
    dst.setDestructorCallback(
        [](cl_mem, void* data) {
            std::cout << "first ";
            Rendezvous::attend(data);
        },
        &rendezvous);
    dst.setDestructorCallback([](cl_mem, void*) { std::cout << "second "; });
    rig.addOne(rig.filled(), dst).wait();
    dst = cl::Buffer();
    rendezvous.await();
}

/// The callback of a build or a link makes the kernel and launches it. The second word is the size of its output.
void launchInBuildCallback(const Words& words) {
    struct Shared {
        Rig rig;
        cl::Buffer src = rig.filled();
        cl::Buffer pool = rig.filled(counting(2 * elements));
        cl::Buffer dst;
        Rendezvous rendezvous;
    } shared;
    shared.dst = part(shared.pool, 0, std::stoul(words.at(1)));
    const auto launch = [](cl_program built, void* data) {
        auto& own = *static_cast<Shared*>(data);
        Rig rig = own.rig;
        rig.program = cl::Program(built, true);
        rig.addOne(own.src, own.dst);
        Rendezvous::attend(&own.rendezvous);
    };
    const cl::Program program(shared.rig.context, contentsOf(HOST_KERNELS));
    cl::Program linked;
    if (words.at(0) == "link") {
        program.compile();
        linked = cl::linkProgram({program}, nullptr, launch, &shared);
    } else {
        program.build(nullptr, launch, &shared);
    }
    shared.rendezvous.await();
    shared.rig.print(shared.dst);
}

/// A launch that the driver refuses must return although its queue is held up.
void refusedBehindUserEvent(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer data = rig.filled();
    cl::UserEvent userEvent(rig.context);
    cl::Kernel kernel(rig.program, "reverse");
    kernel.setArg(0, data);
    kernel.setArg(1, cl::Local(bytes));
    const std::size_t tooLarge = 2 * rig.device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    std::cout << clEnqueueNDRangeKernel(rig.queue(), kernel(), 1, nullptr, &tooLarge, &tooLarge, 1, &userEvent(),
                                        nullptr)
              << '\n';
    userEvent.setStatus(CL_COMPLETE);
    rig.addOne(data, data).wait();
}

/// The child inherits a launch that has ended with a silenced finding, and that nobody has asked about.
void forkAndExit(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer state = rig.filled({123456789});
    cl::Kernel kernel(rig.program, "hash");
    kernel.setArg(0, state);
    cl::UserEvent userEvent(rig.context);
    const std::vector<cl::Event> waitFor{userEvent};
    cl::Event done;
    Rendezvous rendezvous;
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, &waitFor, &done);
    done.setCallback(
        CL_COMPLETE, [](cl_event, cl_int, void* data) { Rendezvous::attend(data); }, &rendezvous);
    userEvent.setStatus(CL_COMPLETE);
    rig.queue.flush();
    rendezvous.await();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    std::cout.flush();
    if (fork() == 0) {
        alarm(10);
        std::exit(0);
    }
    int status = 0;
    wait(&status);
    std::cout << "the child's status is " << status << '\n';
    rig.print(state);
}

/// Threads fill a buffer piece by piece and read it back, while another asks for the context's references.
void queriesBesideLaunches(const Words& /*words*/) {
    const Rig shared;
    std::atomic<int> working = 2;
    const auto work = [&] {
        Rig rig = shared;
        rig.queue = cl::CommandQueue(rig.context, rig.device);
        const cl::Buffer src = rig.filled();
        for (int round = 0; round < 50; ++round) {
            const cl::Buffer half = rig.uninitialised(2 * elements);
            rig.addOne(src, half);
            rig.addOne(half, src).wait();
        }
        rig.print(src);
        --working;
    };
    const std::jthread first(work);
    const std::jthread second(work);
    while (working != 0) {
        shared.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>();
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
}

void noSharedMemoryGranted(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer data = rig.filled();
    const cl::Kernel kernel = rig.addOneKernel(data, data);
    const cl_bool no = CL_FALSE;
    clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof no, &no);
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16);
    rig.print(data);
}

}  // namespace

Scenarios callbackScenarios() {
    return {{"locked-launch", lockedLaunch},
            {"first-launch-in-callback", firstLaunchInCallback},
            {"context-outlived", contextOutlivedByLaunch},
            {"destructor-order", destructorOrder},
            {"launch-in-callback", launchInBuildCallback},
            {"refused-behind-event", refusedBehindUserEvent},
            {"fork-and-exit", forkAndExit},
            {"queries-beside-launches", queriesBesideLaunches},
            {"no-svm-granted", noSharedMemoryGranted}};
}

}  // namespace host
