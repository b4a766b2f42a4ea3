// Memory that the host and its commands share, and host code that runs in a queue.

#include <chrono>
#include <cstdlib>
#include <thread>

#include "stage.hpp"

namespace stage {
namespace {

void hostCodeFollowsEarlierCommands() {
    cl_mem buffer = zeros();
    if (deviceHas(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL)) {
        struct Block {
            void* source;
            void* memory;
        } block{std::calloc(1, bytes), buffer};
        const void* place = &block.memory;
        WRITE(queue, buffer, CL_FALSE, bytes, block.source);
        const auto work = [](void* copy) {
            std::free(static_cast<Block*>(copy)->source);
            *static_cast<int*>(static_cast<Block*>(copy)->memory) = 7;
        };
        clEnqueueNativeKernel(queue, work, &block, sizeof block, 1, &buffer, &place, 0, nullptr, nullptr);
        int first = 0;
        READ(queue, buffer, CL_TRUE, sizeof first, &first);
        require(first == 7);
        READ(queue, buffer, CL_TRUE, bytes, Numbers{}.data());
    }
    if (deviceHas(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) {
        void* source = std::calloc(1, bytes);
        WRITE(queue, buffer, CL_FALSE, bytes, source);
        clEnqueueSVMFree(
            queue, 1, &source, [](cl_command_queue, cl_uint, void** all, void*) { std::free(all[0]); }, nullptr, 0,
            nullptr, nullptr);
    }
    clFinish(queue);
}

cl_mem lend(void* memory) {
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, memory, nullptr);
}

void aLaterLaunchMayChangeASource() {
    alignas(4096) static Numbers numbers{};
    cl_mem input = zeros();
    WRITE(queue, input, CL_FALSE, bytes, numbers.data());
    LAUNCH(kernelOf("add_one", {input, lend(numbers.data())}), count);
    clFinish(queue);
}

void lentMemory() {
    void* freedEarly = std::calloc(1, bytes);
    cl_mem buffer = lend(freedEarly);
    LAUNCH(marker(buffer), count);
    clReleaseMemObject(buffer);
    // expect host-memory/freed: is freed before anything waits
    std::free(freedEarly);
    clFinish(queue);

    void* freedInTime = std::calloc(1, bytes);
    buffer = lend(freedInTime);
    clSetMemObjectDestructorCallback(
        buffer, [](cl_mem, void* memory) { std::free(memory); }, freedInTime);
    LAUNCH(marker(buffer), count);
    clReleaseMemObject(buffer);
    clFinish(queue);

    static Numbers twice{};
    // expect api-misuse/aliased-host-pointer: two memory objects that lie in the same host memory
    LAUNCH(kernelOf("add_one", {lend(twice.data()), lend(twice.data())}), count);
    clFinish(queue);
}

void releaseBeforeAUserEvent() {
    cl_mem buffer = zeros();
    // A driver may hang in the release, unless a sub-buffer keeps the buffer alive.
    subBuffer(buffer, 0, bytes);
    cl_event userEvent = clCreateUserEvent(context, nullptr);
    clEnqueueBarrierWithWaitList(queue, 1, &userEvent, nullptr);
    FILL(queue, buffer, 0, bytes, nullptr);
    // expect api-misuse/release-before-user-event: while clEnqueueFillBuffer, which uses it, waits for a user event
    clReleaseMemObject(buffer);
    clSetUserEventStatus(userEvent, CL_COMPLETE);
    clFinish(queue);
}

void launchThatNothingWaitsFor() {
    alignas(4096) static Numbers results{};
    // expect host-memory/not-awaited: writes memory that the host shares
    LAUNCH(marker(lend(results.data())), count);
    clFlush(queue);
    // Drivers can crash when the program ends under a launch.
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
}

}  // namespace

void hostCode() {
    hostCodeFollowsEarlierCommands();
    aLaterLaunchMayChangeASource();
    lentMemory();
    releaseBeforeAUserEvent();
    launchThatNothingWaitsFor();
}

}  // namespace stage
