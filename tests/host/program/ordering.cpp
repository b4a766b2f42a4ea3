#include <atomic>
#include <thread>

#include "stage.hpp"

namespace stage {
namespace {

cl_command_queue second;

void finishBoth() {
    clFinish(queue);
    clFinish(second);
}

void transfersInTwoQueues() {
    Numbers numbers{};
    cl_mem buffer = zeros();
    // note: clEnqueueFillBuffer is enqueued here
    FILL(second, buffer, 64, 32, nullptr);
    clFlush(second);
    READ(queue, buffer, CL_TRUE, 64, numbers.data());
    // expect ordering/commands: clEnqueueReadBuffer reads bytes 64 to 95 of a buffer, which clEnqueueFillBuffer writes
    // in another queue
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
    finishBoth();
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());

    cl_event filled = nullptr;
    FILL(second, buffer, 0, bytes, &filled);
    clFlush(second);
    clEnqueueBarrierWithWaitList(queue, 1, &filled, nullptr);
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());

    READ(second, buffer, CL_FALSE, bytes, numbers.data());
    // expect ordering/host-bytes: clEnqueueWriteBuffer reads 256 bytes of the host's memory, which clEnqueueReadBuffer
    // writes
    WRITE(queue, zeros(), CL_FALSE, bytes, numbers.data());
    finishBoth();
}

void launchesInTwoQueues() {
    cl_mem buffer = zeros();
    LAUNCH_IN(second, marker(buffer, 0, 2), count / 2);
    LAUNCH(marker(buffer, 1, 2), count / 2);
    finishBoth();
    LAUNCH_IN(second, kernelOf("add_one", {buffer, zeros()}), count);
    LAUNCH(kernelOf("add_one", {buffer, zeros()}), count);
    finishBoth();

    // note: the launch of `mark` is enqueued here
    LAUNCH_IN(second, marker(buffer, count / 2 - 1), count / 2);
    // expect ordering/commands: the launch of `add_one` reads bytes 124 to 127 of a buffer as `from`, which the launch
    // of `mark` writes as `cells`
    LAUNCH(kernelOf("add_one", {buffer, zeros()}), count / 2);
    finishBoth();
}

void subBuffersAndImages() {
    constexpr std::size_t half = 4096;
    cl_mem whole = clCreateBuffer(context, CL_MEM_READ_WRITE, 2 * half, nullptr, nullptr);
    FILL(second, subBuffer(whole, half, half), 0, half, nullptr);
    FILL(queue, subBuffer(whole, 0, half), 0, half, nullptr);
    // expect ordering/commands: writes bytes 4,096 to 4,099
    FILL(queue, whole, half - 4, 8, nullptr);
    finishBoth();

    Numbers pixels{};
    const cl_uint4 colour{};
    cl_mem image = blackImage();
    const std::array<std::size_t, 3> middle{side / 2, 0, 0};
    const std::array<std::size_t, 3> halfWide{side / 2, side, 1};
    clEnqueueFillImage(second, image, &colour, middle.data(), halfWide.data(), 0, nullptr, nullptr);
    clEnqueueReadImage(queue, image, CL_TRUE, corner.data(), halfWide.data(), 0, 0, pixels.data(), 0, nullptr, nullptr);
    // expect ordering/commands: reads pixels (4, 0) to (7, 7) of an image
    clEnqueueReadImage(queue, image, CL_TRUE, corner.data(), allPixels.data(), 0, 0, pixels.data(), 0, nullptr,
                       nullptr);
    finishBoth();

    LAUNCH_IN(second, kernelOf("brighten", {blackImage(), image}), side / 2);
    clEnqueueReadImage(queue, image, CL_TRUE, middle.data(), halfWide.data(), 0, 0, pixels.data(), 0, nullptr, nullptr);
    // expect ordering/commands: reads pixels (0, 0) to (3, 0) of an image, which the launch of `brighten` writes as
    // `bright`
    clEnqueueReadImage(queue, image, CL_TRUE, corner.data(), allPixels.data(), 0, 0, pixels.data(), 0, nullptr,
                       nullptr);
    finishBoth();
}

void outOfOrderQueue() {
    Numbers numbers{};
    cl_command_queue loose = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = zeros();
    FILL(loose, buffer, 0, bytes, nullptr);
    clEnqueueMarkerWithWaitList(loose, 0, nullptr, nullptr);
    // expect ordering/commands: in the same out-of-order queue
    READ(loose, buffer, CL_TRUE, bytes, numbers.data());
    clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr);
    cl_event filled = nullptr;
    FILL(loose, buffer, 0, bytes, &filled);
    clEnqueueReadBuffer(loose, buffer, CL_TRUE, 0, bytes, numbers.data(), 1, &filled, nullptr);
    clFinish(loose);
}

void ordersThatTheHostMakes() {
    cl_mem buffer = zeros();
    cl_event userEvent = clCreateUserEvent(context, nullptr);
    clEnqueueBarrierWithWaitList(queue, 1, &userEvent, nullptr);
    LAUNCH(marker(buffer), count);
    FILL(second, buffer, 0, bytes, nullptr);
    clFinish(second);
    clSetUserEventStatus(userEvent, CL_COMPLETE);
    finishBoth();

    userEvent = clCreateUserEvent(context, nullptr);
    clEnqueueBarrierWithWaitList(queue, 1, &userEvent, nullptr);
    LAUNCH(marker(buffer), count);
    // expect ordering/commands: which the launch of `mark` writes
    FILL(second, buffer, 0, bytes, nullptr);
    clSetUserEventStatus(userEvent, CL_COMPLETE);
    finishBoth();

    static std::atomic<bool> isFilled = false;
    cl_event filled = nullptr;
    FILL(second, buffer, 0, bytes, &filled);
    clSetEventCallback(
        filled, CL_COMPLETE, [](cl_event, cl_int, void*) { isFilled = true; }, nullptr);
    clFlush(second);
    while (!isFilled) {
        std::this_thread::yield();
    }
    FILL(queue, buffer, 0, bytes, nullptr);
    finishBoth();
}

void threads() {
    cl_mem buffer = zeros();
    std::thread([buffer] {
        FILL(second, buffer, 0, bytes, nullptr);
        clFinish(second);
    }).join();
    FILL(queue, buffer, 0, bytes, nullptr);
    std::thread([buffer] {
        // expect ordering/commands: in another queue
        FILL(second, buffer, 0, bytes, nullptr);
    }).join();
    finishBoth();
}

}  // namespace

void ordering() {
    second = newQueue();
    transfersInTwoQueues();
    launchesInTwoQueues();
    subBuffersAndImages();
    outOfOrderQueue();
    ordersThatTheHostMakes();
    threads();
}

}  // namespace stage
