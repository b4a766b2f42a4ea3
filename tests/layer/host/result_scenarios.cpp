// Launches whose results are of interest, with kernels that the tests bring.

#include <atomic>
#include <fstream>
#include <iostream>

#include "rig.hpp"

namespace host {
namespace {

/// The words are the source, and the file for its binary.
void saveBinary(const Words& words) {
    const Rig rig;
    const cl::Program program(rig.context, words.at(0));
    program.build();
    const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    std::ofstream(words.at(1), std::ios::binary) << std::string(binary.begin(), binary.end());
}

/// `origin` is source text, or the file of a binary.
cl::Kernel kernelFrom(const Rig& rig, const std::string& origin) {
    const std::string binary = origin.starts_with('/') ? contentsOf(origin) : "";
    const cl::Program program = binary.empty()
                                    ? cl::Program(rig.context, origin)
                                    : cl::Program(rig.context, {rig.device}, {{binary.begin(), binary.end()}});
    program.build();
    return {program, "k"};
}

/// Launches k(a, b) six times, where `a` and `b` are two sub-buffers for one part of a buffer that the host cannot
/// read. With a second word, all but the first wait for a user event.
void updateInPlace(const Words& words) {
    const Rig rig;
    cl::Buffer pool(rig.context, CL_MEM_HOST_NO_ACCESS, 8 * bytes);
    const cl::Buffer visible = rig.filled(counting(8 * elements));
    rig.queue.enqueueCopyBuffer(visible, pool, 0, 0, 8 * bytes);
    const std::array<cl::Buffer, 2> parts{part(pool, 4 * elements, elements), part(pool, 4 * elements, elements)};
    cl::Kernel kernel = kernelFrom(rig, words.at(0));
    kernel.setArg(0, parts[0]);
    kernel.setArg(1, parts[1]);
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16);
    rig.queue.finish();
    std::vector<cl::Event> userEvents(words.size() - 1);
    for (cl::Event& userEvent : userEvents) {
        userEvent = cl::UserEvent(rig.context);
    }
    for (int round = 1; round < 6; ++round) {
        rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16, &userEvents);
    }
    for (const cl::Event& userEvent : userEvents) {
        clSetUserEventStatus(userEvent(), CL_COMPLETE);
    }
    rig.queue.enqueueCopyBuffer(pool, visible, 0, 0, 8 * bytes);
    rig.queue.finish();
    rig.print(visible);
}

/// Launches k(a, b) six times on a pointer into a block of shared virtual memory, and a buffer over the same block.
void updateShared(const Words& words) {
    const Rig rig;
    std::vector<int> values = counting(2 * elements);
    auto* block = static_cast<int*>(clSVMAlloc(rig.context(), CL_MEM_READ_WRITE, 2 * bytes, 0));
    clEnqueueSVMMemcpy(rig.queue(), CL_TRUE, block, values.data(), 2 * bytes, 0, nullptr, nullptr);
    const cl::Buffer whole(rig.context, CL_MEM_USE_HOST_PTR, 2 * bytes, block);
    cl::Kernel kernel = kernelFrom(rig, words.at(0));
    kernel.setArg(0, whole);
    clSetKernelArgSVMPointer(kernel(), 1, block + elements);
    for (int round = 0; round < 6; ++round) {
        rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16);
    }
    clEnqueueSVMMemcpy(rig.queue(), CL_TRUE, values.data(), block, 2 * bytes, 0, nullptr, nullptr);
    rig.print(rig.filled(values));
}

/// Launches k(a, b) six times, and leaves the group size to the driver.
void updateWithAnyGroup(const Words& words) {
    const Rig rig;
    const cl::Buffer data = rig.filled();
    cl::Kernel kernel = kernelFrom(rig, words.at(0));
    kernel.setArg(0, data);
    kernel.setArg(1, data);
    for (int round = 0; round < 6; ++round) {
        rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 4096);
    }
    rig.print(data);
}

/// Work-items compete for slots, each winner fills its own record, and a second kernel reads only those.
void claimSlots(const Words& /*words*/) {
    constexpr std::size_t slots = 4096;
    const Rig rig;
    const cl::Program program(rig.context, R"(
    kernel void claim(global int* owners, global int* records) {
        uint slot = get_global_id(0);
        for (int round = 0; round < 300; ++round) slot = slot * 1664525u + 1013904223u;
        if (atomic_cmpxchg(&owners[(slot >> 8) % 4096], -1, (int)get_global_id(0)) == -1) records[get_global_id(0)] = 1;
    }
    kernel void count(global const int* owners, global const int* records, global int* wrong) {
        const int owner = owners[get_global_id(0)];
        if (owner >= 0 && records[owner] != 1) atomic_inc(wrong);
    })");
    program.build();
    const cl::Buffer wrong = rig.filled({0});
    cl::CommandQueue queue = rig.queue;
    for (int round = 0; round < 4; ++round) {
        const cl::Buffer owners = rig.filled(std::vector<int>(slots, -1));
        const cl::Buffer records = rig.uninitialised(4 * slots);
        cl::KernelFunctor<cl::Buffer, cl::Buffer>(program, "claim")(cl::EnqueueArgs(queue, 4 * slots, 64), owners,
                                                                    records);
        cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer>(program, "count")(cl::EnqueueArgs(queue, slots, 64),
                                                                                owners, records, wrong);
    }
    rig.print(wrong);
}

/// This is not portable, but works where the device uses the host's memory as it is.
void spinOnHostMemory(const Words& /*words*/) {
    const Rig rig;
    alignas(4096) static std::array<std::atomic<int>, 1024> flags;
    const cl::Buffer stop(rig.context, CL_MEM_USE_HOST_PTR, sizeof flags, flags.data());
    const cl::Buffer data = rig.filled();
    cl::Kernel serve = kernelFrom(rig, "kernel void k(volatile global int* stop) { while (*stop == 0) {} }");
    serve.setArg(0, stop);
    rig.queue.enqueueNDRangeKernel(serve, cl::NullRange, 1, 1);
    rig.addOne(data, data);
    rig.queue.flush();
    flags[0] = 1;
    rig.print(data);
}

constexpr std::size_t side = 64;

void printSum(const std::vector<int>& values) {
    long sum = 0;
    for (const int value : values) {
        sum += value;
    }
    std::cout << "the sum is " << sum << '\n';
}

/// Launches k(image, image) on enough work-items to be screened.
void updateImage(const Words& words) {
    const Rig rig;
    std::vector<int> pixels(side * side);
    const cl::Image2D image(rig.context, CL_MEM_COPY_HOST_PTR, {CL_R, CL_SIGNED_INT32}, side, side, 0, pixels.data());
    cl::Kernel kernel = kernelFrom(rig, words.at(0));
    kernel.setArg(0, image);
    kernel.setArg(1, image);
    for (int round = 0; round < 6; ++round) {
        rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, {side, side}, {16, 1});
    }
    rig.queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, {side, side, 1}, 0, 0, pixels.data());
    printSum(pixels);
}

/// Launches k(image, buffer), where the image is made from the buffer.
void updateThroughImage(const Words& words) {
    const Rig rig;
    std::vector<int> values(side * side);
    const cl::Buffer buffer = rig.filled(values);
    const cl::Image1DBuffer image(rig.context, CL_MEM_READ_ONLY, {CL_R, CL_SIGNED_INT32}, values.size(), buffer);
    cl::Kernel kernel = kernelFrom(rig, words.at(0));
    kernel.setArg(0, image);
    kernel.setArg(1, buffer);
    for (int round = 0; round < 6; ++round) {
        rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, values.size(), 16);
    }
    rig.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(int), values.data());
    printSum(values);
}

}  // namespace

Scenarios resultScenarios() {
    return {{"save-binary", saveBinary},     {"update", updateInPlace},
            {"update-shared", updateShared}, {"update-any-group", updateWithAnyGroup},
            {"claim-slots", claimSlots},     {"spin-on-host-memory", spinOnHostMemory},
            {"update-image", updateImage},   {"update-through-image", updateThroughImage}};
}

}  // namespace host
