#include <algorithm>
#include <functional>
#include <iostream>

#include "rig.hpp"

namespace host {
namespace {

cl::Image2D countingImage(const Rig& rig, std::size_t width, std::size_t height) {
    return {rig.context, CL_MEM_COPY_HOST_PTR,           {CL_RGBA, CL_UNSIGNED_INT8}, width, height,
            0,           counting(width * height).data()};
}

void bindings(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer pool = rig.filled(counting(2 * elements));
    rig.addOne(pool, pool, 2 * elements);
    rig.addOne(part(pool, 0, elements), part(pool, elements, elements));
    rig.addOne(cl::Buffer(), part(pool, 32, 32), 32);
    rig.print(pool);
}

/// The two sub-buffers overlap, so that one work-item writes what another reads.
void overlap(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer pool = rig.filled(counting(4 * elements));
    rig.addOne(part(pool, 32, elements), part(pool, 64, elements));
    rig.queue.finish();
}

void hostPointer(const Words& /*words*/) {
    const Rig rig;
    std::vector<int> memory = counting();
    const cl::Buffer data(rig.context, CL_MEM_USE_HOST_PTR, bytes, memory.data());
    rig.addOne(data, data);
    void* mapped = rig.queue.enqueueMapBuffer(data, CL_TRUE, CL_MAP_READ, 0, bytes);
    std::cout << (mapped == memory.data()) << ' ' << memory.back() << '\n';
    rig.queue.enqueueUnmapMemObject(data, mapped);
    rig.queue.finish();
}

void image(const Words& words) {
    const Rig rig;
    const cl::Image2D pixels = countingImage(rig, std::stoi(words.at(0)), 2);
    const cl::Sampler sampler(rig.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    const cl::Buffer dst = rig.uninitialised(16);
    cl::KernelFunctor<cl::Image2D, cl::Sampler, float, cl::Buffer> scaleRed(rig.program, "scale_red");
    cl::CommandQueue queue = rig.queue;
    scaleRed(cl::EnqueueArgs(queue, 16, 16), pixels, sampler, 1.1F, dst);
    rig.print(dst);
}

using Writer = std::function<void(const Rig&, const cl::Buffer&, std::size_t count)>;

/// Each initialises the first `count` elements, which is a multiple of 16.
std::map<std::string, Writer> writers() {
    constexpr std::size_t size = sizeof(int);
    const auto write = [](const Rig& rig, const cl::Buffer& buffer, std::size_t count) {
        rig.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, count * size, counting().data());
    };
    return {
        {"write", write},
        {"fill", [](auto& rig, auto& buffer, auto count) { rig.queue.enqueueFillBuffer(buffer, 5, 0, count * size); }},
        {"rows",
         [](const Rig& rig, auto& buffer, auto count) {
             for (const std::size_t left : {0, 8}) {
                 rig.queue.enqueueWriteBufferRect(buffer, CL_TRUE, {left, 0, 0}, {0, 0, 0}, {8, count / 4, 1}, 16, 0, 0,
                                                  0, counting().data());
             }
         }},
        {"map",
         [](const Rig& rig, auto& buffer, auto count) {
             auto* mapped =
                 static_cast<int*>(rig.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 0, count * size));
             std::fill_n(mapped, count, 3);
             rig.queue.enqueueUnmapMemObject(buffer, mapped);
         }},
        {"sub-buffer",
         [=](auto& rig, auto& buffer, auto count) {
             write(rig, buffer, 32);
             write(rig, part(buffer, 32, 32), count - 32);
         }},
        {"image",
         [](const Rig& rig, auto& buffer, auto count) {
             rig.queue.enqueueCopyImageToBuffer(countingImage(rig, count / 2, 2), buffer, {0, 0, 0}, {count / 2, 2, 1},
                                                0);
         }},
        {"kernel", [](auto& rig, auto& buffer, auto count) { rig.addOne(rig.filled(), buffer, count); }},
        {"kernel-then-write",
         [](const Rig& rig, auto& buffer, auto count) {
             rig.addOne(rig.filled(), buffer, 16);
             rig.queue.enqueueWriteBuffer(buffer, CL_TRUE, 16 * size, (count - 16) * size, counting().data());
         }},
        {"kernel-then-count",
         [](const Rig& rig, auto& buffer, auto count) {
             rig.addOne(rig.filled(), buffer, count);
             rig.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>();
         }},
        {"copy",
         [](const Rig& rig, auto& buffer, auto count) {
             const cl::Buffer source = rig.uninitialised();
             rig.addOne(rig.filled(), source, count);
             rig.queue.enqueueFillBuffer(buffer, 0, 0, bytes);
             rig.queue.enqueueCopyBuffer(source, buffer, 0, 0, bytes);
         }},
        {"copy-rows", [=](const Rig& rig, auto& buffer, auto count) {
             const cl::Buffer source = rig.uninitialised();
             write(rig, source, count);
             rig.queue.enqueueCopyBufferRect(source, buffer, {0, 0, 0}, {0, 0, 0}, {bytes / 4, 4, 1}, 0, 0, 0, 0);
         }}};
}

/// Initialises as many elements as the second word says, in the way that the first names, and then reads all.
void initialise(const Words& words) {
    const Rig rig;
    const cl::Buffer data = rig.uninitialised();
    const cl::Buffer dst = rig.filled();
    writers().at(words.at(0))(rig, data, std::stoul(words.at(1)));
    rig.addOne(data, dst);
    rig.print(dst);
}

/// A fill, a copy and a launch that reads the copy wait for a user event. The second word names a mistake.
void heldUp(const Words& words) {
    Rig rig;
    if (words.at(0) == "out-of-order") {
        rig.queue = cl::CommandQueue(rig.context, rig.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    }
    const cl::Buffer first = rig.uninitialised();
    const cl::Buffer second = words.at(1) == "late-fill" ? rig.uninitialised() : rig.filled();
    const cl::Buffer dst = rig.filled();
    const cl::Kernel kernel = rig.addOneKernel(second, dst);
    cl::UserEvent userEvent(rig.context);
    std::vector<cl::Event> last{userEvent};
    const auto chain = [&](const auto& enqueue) {
        cl::Event done;
        enqueue(&done);
        last = {done};
    };
    if (words.at(1) == "none") {
        chain([&](cl::Event* done) { rig.queue.enqueueFillBuffer(first, 5, 0, bytes, &last, done); });
    }
    if (words.at(1) != "late-fill") {
        chain([&](cl::Event* done) { rig.queue.enqueueCopyBuffer(first, second, 0, 0, bytes, &last, done); });
    }
    chain([&](cl::Event* done) { rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16, &last, done); });
    rig.queue.enqueueFillBuffer(second, 7, 0, bytes, &last);
    userEvent.setStatus(CL_COMPLETE);
    rig.queue.finish();
    rig.print(dst);
}

/// Five launches of two programs, of which one sees a buffer as another type. The host writes before the fourth.
void chain(const Words& /*words*/) {
    const Rig rig;
    const cl::Buffer first = rig.filled();
    const cl::Buffer second = rig.uninitialised();
    const cl::Buffer pool = rig.filled(counting(2 * elements));
    const cl::Program other(rig.context, "kernel void more(global uchar* dst) { dst[4 * get_global_id(0)] += MORE; }");
    other.build("-DMORE=10");
    cl::Kernel more(other, "more");
    more.setArg(0, first);
    rig.addOne(first, second);
    rig.addOne(second, first);
    rig.queue.enqueueNDRangeKernel(more, cl::NullRange, elements, 16);
    rig.queue.enqueueFillBuffer(second, 100, 0, bytes);
    rig.addOne(second, part(pool, elements, elements));
    rig.addOne(first, part(pool, 0, elements));
    rig.print(pool);
}

}  // namespace

Scenarios memoryScenarios() {
    return {{"bindings", bindings}, {"overlap", overlap},       {"host-pointer", hostPointer},
            {"image", image},       {"initialise", initialise}, {"chain", chain},
            {"held-up", heldUp}};
}

}  // namespace host
