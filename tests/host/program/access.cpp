#include "stage.hpp"

namespace stage {
namespace {

void kernelsAgainstFlags() {
    Numbers numbers{};
    // The kernel could write, and does not.
    LAUNCH(marker(zeros(CL_MEM_READ_ONLY), 0, 0), count);
    cl_mem output = zeros(CL_MEM_WRITE_ONLY);
    LAUNCH(kernelOf("add_one", {zeros(CL_MEM_READ_ONLY), output}), count);
    READ(queue, output, CL_TRUE, bytes, numbers.data());

    // note: the buffer is created here, with 256 bytes and CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR
    cl_mem fixed = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, numbers.data(), nullptr);
    WRITE(queue, fixed, CL_TRUE, bytes, numbers.data());
    // note: the kernel is launched here
    LAUNCH(marker(fixed), count);
    LAUNCH(kernelOf("add_one", {subBuffer(output, 0, bytes), zeros()}), count);
}

void commandsOnMappedRegions() {
    Numbers numbers{};
    cl_mem buffer = zeros();
    // note: it is mapped here, and not unmapped since
    void* all = MAP(buffer, CL_MAP_WRITE, 0, bytes);
    // expect api-misuse/mapped-region: the launch of `mark` writes `cells` while the host has bytes 0 to 255 of it
    // mapped for writing
    LAUNCH(marker(buffer), count);
    // expect api-misuse/mapped-region: clEnqueueReadBuffer reads a buffer
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
    // Pinned memory, as the source of a transfer to another buffer.
    WRITE(queue, zeros(), CL_TRUE, bytes, all);
    UNMAP(buffer, all);
    LAUNCH(marker(buffer), count);

    void* upper = MAP(buffer, CL_MAP_WRITE, bytes / 2, bytes / 2);
    // expect api-misuse/mapped-object: a part of the same buffer mapped for writing: bytes 128 to 255
    LAUNCH(marker(buffer), count / 2);
    // expect api-misuse/mapped-region: bytes 128 to 131
    LAUNCH(marker(buffer), count / 2 + 1);
    UNMAP(buffer, upper);

    void* seen = MAP(buffer, CL_MAP_READ, 0, bytes);
    LAUNCH(kernelOf("add_one", {buffer, zeros()}), count);
    // expect api-misuse/mapped-region: mapped for reading
    FILL(queue, buffer, 0, bytes, nullptr);
    UNMAP(buffer, seen);
}

void hostWritesToMappings() {
    cl_mem buffer = zeros();
    // expect api-misuse/read-map-written: mapped with CL_MAP_READ alone
    auto* readable = static_cast<int*>(MAP(buffer, CL_MAP_READ, 0, bytes));
    readable[3] = 7;
    UNMAP(buffer, readable);
    auto* writable = static_cast<int*>(MAP(buffer, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    writable[3] = 8;
    UNMAP(buffer, writable);
    cl_mem pinned = zeros(CL_MEM_ALLOC_HOST_PTR);
    void* target = MAP(pinned, CL_MAP_READ, 0, bytes);
    READ(queue, buffer, CL_TRUE, bytes, target);
    UNMAP(pinned, target);
}

void aliasedImages() {
    cl_mem image = blackImage();
    LAUNCH(kernelOf("brighten", {image, blackImage()}), side);
    // expect api-misuse/aliased-image: `brighten` reads an image as `dark` and writes the same one as `bright`
    LAUNCH(kernelOf("brighten", {image, image}), side);
    cl_mem inPlace = zeros();
    LAUNCH(kernelOf("add_one", {inPlace, inPlace}), count);
}

}  // namespace

void accessRules() {
    kernelsAgainstFlags();
    commandsOnMappedRegions();
    hostWritesToMappings();
    aliasedImages();
    clFinish(queue);
}

}  // namespace stage
