#include <cstdlib>
#include <vector>

#include "stage.hpp"

namespace stage {
namespace {

std::array<int, count / 2> halfTable;

void pastTheEnd() {
    cl_mem buffer = zeros();
    LAUNCH(marker(buffer), count);
    std::vector<int> exact(count);
    READ(queue, buffer, CL_TRUE, bytes, exact.data());
    READ(queue, buffer, CL_TRUE, bytes - 4, &exact[1]);
    // expect host-memory/overrun: needs 256 bytes of the host's memory, and the pointer is 4 bytes into a heap block of
    // 256 bytes: 4 too few
    READ(queue, buffer, CL_TRUE, bytes, &exact[1]);

    READ(queue, buffer, CL_TRUE, bytes / 2, halfTable.data());
    halfTable.fill(0);
    // expect host-memory/overrun: halfTable` of 128 bytes
    require(READ(queue, buffer, CL_TRUE, bytes, halfTable.data()) == CL_SUCCESS && halfTable.back() == 1);

    cl_mem pinned = zeros(CL_MEM_ALLOC_HOST_PTR);
    // note: that memory comes from here
    void* mapped = MAP(pinned, CL_MAP_WRITE, 0, bytes / 2);
    WRITE(queue, buffer, CL_TRUE, bytes / 2, mapped);
    // expect host-memory/overrun: a mapped region of 128 bytes
    WRITE(queue, buffer, CL_TRUE, bytes, mapped);
    UNMAP(pinned, mapped);

    std::vector<char> large(3 << 20);
    // expect host-memory/overrun: 1 too few
    WRITE(queue, buffer, CL_TRUE, bytes, &large[large.size() - bytes + 1]);
    // expect host-memory/overrun: clCreateBuffer needs 1,024 bytes
    require(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * bytes, exact.data(), nullptr) != nullptr);
    // expect host-memory/overrun: clCreateBuffer needs 260 bytes
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes + 4, exact.data(), nullptr));
}

void pastTheFrame() {
    // The call is passed on, so it must stay within the stack.
    std::vector<char> elements(2 << 10);
    std::array<char, 1 << 10> onStack{};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, elements.size(), elements.data(), nullptr);
    // The second round's stack is a known one.
    for (int round = 0; round < 2; ++round) {
        WRITE(queue, buffer, CL_TRUE, onStack.size(), onStack.data());
        // expect host-memory/overrun: the pointer leads to a variable on the stack of at most
        WRITE(queue, buffer, CL_TRUE, elements.size(), &elements);
    }
}

void rowsPastTheEnd() {
    constexpr std::size_t row = side * sizeof(int);
    const std::array<std::size_t, 3> rows{row, side, 1};
    // The last row needs no padding behind it.
    std::vector<char> padded((side - 1) * 2 * row + row);
    const auto* origin = corner.data();
    clEnqueueReadBufferRect(queue, zeros(), CL_TRUE, origin, origin, rows.data(), 0, 0, 2 * row, 0, padded.data(), 0,
                            nullptr, nullptr);
    clEnqueueReadImage(queue, blackImage(), CL_TRUE, origin, allPixels.data(), 2 * row, 0, padded.data(), 0, nullptr,
                       nullptr);
    // expect host-memory/overrun: clEnqueueReadBufferRect needs 704 bytes
    clEnqueueReadBufferRect(queue, zeros(), CL_TRUE, origin, origin, rows.data(), 0, 0, 3 * row, 0, padded.data(), 0,
                            nullptr, nullptr);
    std::vector<char> oneChannel(side * side);
    // expect host-memory/overrun: clEnqueueReadImage needs 256 bytes
    clEnqueueReadImage(queue, blackImage(), CL_TRUE, origin, allPixels.data(), 0, 0, oneChannel.data(), 0, nullptr,
                       nullptr);
}

void changedSources() {
    cl_mem buffer = zeros();
    Numbers numbers{};
    // expect host-memory/changed: its source of 256 bytes is changed before anything waits for it
    WRITE(queue, buffer, CL_FALSE, bytes, numbers.data());
    numbers[9] = 1;
    // note: that has happened by the time of this call
    clFinish(queue);

    cl_event written = nullptr;
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes / 2, numbers.data(), 0, nullptr, &written);
    numbers.back() = 2;
    clWaitForEvents(1, &written);
    numbers[9] = 3;

    // The queue's order lets a read fill the source of an earlier write, and a write take what an earlier read brings.
    WRITE(queue, buffer, CL_FALSE, bytes, numbers.data());
    LAUNCH(marker(buffer), count);
    READ(queue, buffer, CL_FALSE, bytes, numbers.data());
    WRITE(queue, zeros(), CL_FALSE, bytes, numbers.data());
    clFinish(queue);

    cl_event userEvent = clCreateUserEvent(context, nullptr);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes, numbers.data(), 1, &userEvent, nullptr);
    numbers[9] = 4;
    clSetUserEventStatus(userEvent, CL_COMPLETE);
    clFinish(queue);
}

void freedMemory() {
    cl_mem buffer = zeros();
    void* early = std::calloc(bytes, 1);
    // expect host-memory/freed: its target is freed before anything waits for it
    READ(queue, buffer, CL_FALSE, bytes, early);
    // note: it is freed here
    std::free(early);
    {
        const std::vector<int> temporary(count);
        // expect host-memory/freed: its source is freed
        WRITE(queue, buffer, CL_FALSE, bytes, temporary.data());
    }
    void* late = std::calloc(bytes, 1);
    WRITE(queue, buffer, CL_FALSE, bytes, late);
    clFinish(queue);
    std::free(late);

    void* lent = std::calloc(bytes, 1);
    // note: CL_MEM_USE_HOST_PTR lends it to OpenCL here
    cl_mem borrower = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, lent, nullptr);
    LAUNCH(marker(borrower), count);
    clFinish(queue);
    // That is right, as long as nothing more is done with the buffer.
    std::free(lent);
    // expect host-memory/freed: the launch of `mark` uses a buffer whose host memory has been freed
    LAUNCH(marker(borrower), count);
    clFinish(queue);
}

void missingWaits() {
    static Numbers polled;
    static Numbers forgotten;
    cl_mem buffer = zeros();
    // expect host-memory/not-awaited: the region is unmapped before anything waits for it
    void* mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, bytes, 0, nullptr, nullptr, nullptr);
    UNMAP(buffer, mapped);
    clFinish(queue);

    cl_command_queue other = newQueue();
    cl_event read = nullptr;
    clEnqueueReadBuffer(other, buffer, CL_FALSE, 0, bytes, polled.data(), 0, nullptr, &read);
    clFlush(other);
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE;) {
        clGetEventInfo(read, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    }
    // expect host-memory/not-awaited: nothing ever waits for its 256 bytes
    READ(queue, buffer, CL_FALSE, bytes, forgotten.data());
    clFlush(queue);
    clFinish(other);
}

}  // namespace

void hostMemory() {
    pastTheEnd();
    [[maybe_unused]] const volatile std::array<char, 2 << 10> stackToRead{};
    pastTheFrame();
    rowsPastTheEnd();
    changedSources();
    freedMemory();
    missingWaits();
}

}  // namespace stage
