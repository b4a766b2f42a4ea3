#include <atomic>
#include <thread>

#include "stage.hpp"

namespace stage {
namespace {

void releasedObjects() {
    Numbers numbers{};
    // note: it is created here
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, numbers.data(), nullptr);
    clRetainMemObject(buffer);
    clReleaseMemObject(buffer);
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
    // note: its last reference is released here
    clReleaseMemObject(buffer);
    // A new object must not hide the mistake by taking the old one's address.
    cl_mem successor = zeros();
    // expect api-misuse/use-after-release: clEnqueueReadBuffer is given a memory object that has been released
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
    cl_kernel kernel = marker(successor);
    // expect api-misuse/use-after-release: clSetKernelArg
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clReleaseKernel(kernel);
    // expect api-misuse/use-after-release: a kernel
    LAUNCH(kernel, count);

    cl_command_queue other = newQueue();
    clReleaseCommandQueue(other);
    // expect api-misuse/use-after-release: a command queue
    clFinish(other);

    cl_event event = nullptr;
    FILL(queue, successor, 0, bytes, &event);
    clFinish(queue);
    clReleaseEvent(event);
    // expect api-misuse/use-after-release: an event
    clEnqueueMarkerWithWaitList(queue, 1, &event, nullptr);

    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
    clReleaseSampler(sampler);
    // expect api-misuse/use-after-release: a sampler
    clRetainSampler(sampler);

    const char* text = kernelSource;
    cl_program unbuilt = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    clReleaseProgram(unbuilt);
    // expect api-misuse/use-after-release: a program
    require(clBuildProgram(unbuilt, 0, nullptr, "", nullptr, nullptr) == CL_INVALID_PROGRAM);
}

void releasedArguments() {
    cl_mem early = zeros();
    cl_kernel kernel = marker(early);
    LAUNCH(kernel, count);
    // note: its last reference is released here
    clReleaseMemObject(early);
    clFinish(queue);
    // expect api-misuse/released-argument: `mark` is launched with `cells` set to a memory object
    LAUNCH(kernel, count);
    cl_mem next = zeros();
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &next);
    LAUNCH(kernel, count);
}

void freedSharedVirtualMemory() {
    void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
    cl_kernel kernel = marker(zeros());
    require(clSetKernelArgSVMPointer(kernel, 0, shared) == CL_SUCCESS);
    // note: its last reference is released here
    clSVMFree(context, shared);
    // expect api-misuse/released-argument: a block of shared virtual memory
    LAUNCH(kernel, count);
    // expect api-misuse/extra-release: clSVMFree
    clSVMFree(context, shared);
}

void objectsThatChildrenKeepAlive() {
    cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue child = clCreateCommandQueue(own, device, 0, nullptr);
    clReleaseContext(own);
    // expect api-misuse/use-after-release: a context
    clReleaseMemObject(clCreateBuffer(own, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
    // expect api-misuse/extra-release: clReleaseContext releases a context once too often
    clReleaseContext(own);
    require(clFinish(child) == CL_SUCCESS);

    cl_context lent = nullptr;
    clGetCommandQueueInfo(child, CL_QUEUE_CONTEXT, sizeof(cl_context), &lent, nullptr);
    clReleaseMemObject(clCreateBuffer(lent, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
    clRetainContext(lent);
    clReleaseCommandQueue(child);
    clReleaseContext(lent);

    cl_mem whole = zeros();
    cl_mem part = subBuffer(whole, 0, bytes / 2);
    clReleaseMemObject(whole);
    LAUNCH(marker(part), count / 2);
    clReleaseMemObject(part);
    // expect api-misuse/extra-release: a memory object
    clReleaseMemObject(part);
}

void eventInItsCallback() {
    static std::atomic<bool> hasRun = false;
    cl_event userEvent = clCreateUserEvent(context, nullptr);
    cl_event event = nullptr;
    clEnqueueMarkerWithWaitList(queue, 1, &userEvent, &event);
    const auto callback = [](cl_event own, cl_int, void*) {
        cl_command_type type = 0;
        clGetEventInfo(own, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
        hasRun = true;
    };
    clSetEventCallback(event, CL_COMPLETE, callback, nullptr);
    clReleaseEvent(event);
    clSetUserEventStatus(userEvent, CL_COMPLETE);
    clFinish(queue);
    while (!hasRun) {
        std::this_thread::yield();
    }
}

void manyObjectsInTurn() {
    for (int round = 0; round < 10'000; ++round) {
        cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
        clRetainMemObject(buffer);
        clReleaseMemObject(buffer);
        clReleaseMemObject(buffer);
    }
}

}  // namespace

void lifetimes() {
    releasedObjects();
    releasedArguments();
    freedSharedVirtualMemory();
    objectsThatChildrenKeepAlive();
    eventInItsCallback();
    manyObjectsInTurn();
}

}  // namespace stage
