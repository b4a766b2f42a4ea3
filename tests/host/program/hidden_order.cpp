// Missing orders that a quick device, a query or a callback must not hide.

#include <array>
#include <thread>
#include <vector>

#include "stage.hpp"

namespace stage {
namespace {

constexpr std::size_t manyCount = 1 << 16;

cl_command_queue later;

void finishAll() {
    clFinish(queue);
    clFinish(later);
}

cl_event launchWithEvent(cl_command_queue in, cl_kernel kernel) {
    cl_event done = nullptr;
    clEnqueueNDRangeKernel(in, kernel, 1, nullptr, &count, nullptr, 0, nullptr, &done);
    return done;
}

cl_int statusOf(cl_event event) {
    cl_int status = CL_QUEUED;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status;
}

void queueThatComesLate() {
    Numbers numbers{};
    cl_mem buffer = zeros();
    LAUNCH(marker(buffer, count / 2), count / 2);
    later = newQueue(CL_QUEUE_PROFILING_ENABLE);
    READ(later, buffer, CL_TRUE, bytes / 2, numbers.data());
    // expect ordering/commands: reads bytes 128 to 131 of a buffer, which the launch of `mark` writes
    READ(later, buffer, CL_TRUE, bytes / 2 + 4, numbers.data());
    finishAll();
}

void queriesAreNoWaits() {
    cl_mem buffer = zeros();
    cl_event done = launchWithEvent(later, marker(buffer));
    // Checking this one gives the other time to end.
    LAUNCH(kernelOf("add_one", {zeros(), zeros()}), count);
    require(statusOf(done) >= CL_COMPLETE);
    require(statusOf(done) >= CL_COMPLETE);
    // expect ordering/commands: which the launch of `mark` writes
    FILL(queue, buffer, 0, bytes, nullptr);
    finishAll();
    require(statusOf(done) == CL_COMPLETE);

    done = launchWithEvent(later, marker(buffer));
    clFlush(later);
    while (statusOf(done) != CL_COMPLETE) {
    }
    FILL(queue, buffer, 0, bytes, nullptr);
    finishAll();
}

void idleCallbacksAreNoWaits() {
    cl_mem buffer = zeros();
    clSetEventCallback(
        launchWithEvent(later, marker(buffer)), CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr);
    clFlush(later);
    LAUNCH(kernelOf("add_one", {zeros(), zeros()}), count);
    // expect ordering/commands: which the launch of `mark` writes
    FILL(queue, buffer, 0, bytes, nullptr);
    finishAll();

    clSetEventCallback(
        launchWithEvent(later, marker(buffer)), CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr);
    clFlush(later);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    // expect ordering/commands: which the launch of `mark` writes
    FILL(queue, buffer, 0, bytes, nullptr);
    finishAll();

    Numbers staging{};
    cl_mem scratch = zeros();
    clSetMemObjectDestructorCallback(
        scratch, [](cl_mem, void*) {}, nullptr);
    // expect host-memory/changed: its source of 256 bytes is changed
    WRITE(queue, buffer, CL_FALSE, bytes, staging.data());
    FILL(queue, scratch, 0, bytes, nullptr);
    clReleaseMemObject(scratch);
    staging.back() = 1;
    finishAll();
}

void lookUpsAndLoopsEndNoCheck() {
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    for (const char* name : {"clEnqueueCommandBufferKHR", "clCreateCommandBufferKHR", "clCreateProgramWithILKHR"}) {
        clGetExtensionFunctionAddressForPlatform(platform, name);
    }
    std::vector<int> many(manyCount);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, manyCount * sizeof(int), many.data(), nullptr);
    cl_kernel kernel = marker(buffer);
    for (int round = 0; round < 21; ++round) {
        clFinish(queue);
        LAUNCH(kernel, manyCount);
    }
    // expect ordering/commands: reads bytes 0 to 262,143
    READ(later, buffer, CL_TRUE, manyCount * sizeof(int), many.data());
    finishAll();

    clReleaseKernel(kernel);
    // expect api-misuse/use-after-release: is given a kernel
    clRetainKernel(kernel);
}

void hostSidesOfTransfers() {
    alignas(4096) static Numbers lent{};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, lent.data(), nullptr);
    LAUNCH(marker(buffer), count);
    // expect ordering/commands: clEnqueueWriteBuffer reads bytes 0 to 255
    WRITE(later, zeros(), CL_TRUE, bytes, lent.data());
    finishAll();
}

}  // namespace

void hiddenOrder() {
    queueThatComesLate();
    queriesAreNoWaits();
    idleCallbacksAreNoWaits();
    lookUpsAndLoopsEndNoCheck();
    hostSidesOfTransfers();
}

}  // namespace stage
