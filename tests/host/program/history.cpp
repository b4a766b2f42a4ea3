#include <vector>

#include "stage.hpp"

namespace stage {
namespace {

void sizesInOtherUnits() {
    Numbers numbers{};
    // note: with 64 bytes and CL_MEM_READ_WRITE; 64 looks like a count of elements, and OpenCL wants bytes
    cl_mem small = clCreateBuffer(context, CL_MEM_READ_WRITE, count, nullptr, nullptr);
    // note: the kernel is launched here
    LAUNCH(marker(small), count);

    const int* pointer = numbers.data();
    // note: with 8 bytes and CL_MEM_READ_WRITE; that is the size of a pointer
    cl_mem tiny = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof pointer, nullptr, nullptr);
    LAUNCH(kernelOf("sum", {zeros(), tiny}), count);

    // note: the buffer of `from` is created here, with 256 bytes
    cl_mem partial = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    // expect host-memory/short-transfer: covers only the first 64 bytes of a buffer of 256
    // note: clEnqueueWriteBuffer writes bytes 0 to 63 of it here; 64 looks like a count of elements
    WRITE(queue, partial, CL_TRUE, count, numbers.data());
    LAUNCH(kernelOf("add_one", {partial, zeros()}), count);
}

void localMemory() {
    cl_kernel kernel = kernelOf("staged", {zeros()});
    const std::size_t group = 16;
    // note: `tile` is given 16 bytes here; 16 looks like a count of elements
    clSetKernelArg(kernel, 1, group, nullptr);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, &group, 0, nullptr, nullptr);
}

void shortReads() {
    std::vector<int> all(count);
    std::vector<int> quarter(count / 4);
    const std::array buffers{zeros(), zeros(), zeros(), zeros()};
    for (cl_mem buffer : buffers) {
        LAUNCH(marker(buffer), count);
    }
    // expect host-memory/short-transfer: 64 looks like a count of elements
    READ(queue, buffers[0], CL_TRUE, count, all.data());
    clReleaseMemObject(buffers[0]);
    // expect host-memory/short-transfer: that is the size of a pointer
    READ(queue, buffers[1], CL_TRUE, sizeof(int*), all.data());
    READ(queue, buffers[2], CL_TRUE, count, quarter.data());
    for (std::size_t offset = 0; offset < bytes; offset += count) {
        clEnqueueReadBuffer(queue, buffers[3], CL_TRUE, offset, count, &all[offset / sizeof(int)], 0, nullptr, nullptr);
    }
}

cl_mem blankImage() {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, side, side};
    return clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr);
}

/// Each sort of command writes a part of the second row, and none its last pixel.
void partlyWrittenImage() {
    using Point = std::array<std::size_t, 3>;
    const Numbers pixels{};
    const Point one{1, 1, 1};
    const Point two{2, 1, 1};
    cl_mem image = blankImage();
    clEnqueueWriteImage(queue, image, CL_TRUE, Point{0, 1, 0}.data(), two.data(), 0, 0, pixels.data(), 0, nullptr,
                        nullptr);
    clEnqueueFillImage(queue, image, pixels.data(), Point{2, 1, 0}.data(), two.data(), 0, nullptr, nullptr);
    clEnqueueCopyImage(queue, blackImage(), image, corner.data(), Point{4, 1, 0}.data(), one.data(), 0, nullptr,
                       nullptr);
    clEnqueueCopyBufferToImage(queue, zeros(), image, 0, Point{5, 1, 0}.data(), one.data(), 0, nullptr, nullptr);
    std::size_t pitch = 0;
    void* pixel = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, Point{6, 1, 0}.data(), one.data(), &pitch,
                                    nullptr, 0, nullptr, nullptr, nullptr);
    *static_cast<int*>(pixel) = 0;
    clEnqueueUnmapMemObject(queue, image, pixel, 0, nullptr, nullptr);
    LAUNCH(kernelOf("second_row", {image, zeros()}), side);
}

void blankImages() {
    Numbers pixels{};
    cl_mem blank = blankImage();
    cl_mem result = blankImage();
    // expect uninitialized/blank-image: reads the image `dark`
    LAUNCH(kernelOf("brighten", {blank, result}), side);
    clEnqueueReadImage(queue, result, CL_TRUE, corner.data(), allPixels.data(), 0, 0, pixels.data(), 0, nullptr,
                       nullptr);
    // note: undefined here
    clEnqueueMigrateMemObjects(queue, 1, &result, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
    // expect uninitialized/blank-image: clEnqueueReadImage
    clEnqueueReadImage(queue, result, CL_TRUE, corner.data(), allPixels.data(), 0, 0, pixels.data(), 0, nullptr,
                       nullptr);
}

void migrations() {
    cl_mem buffer = zeros();
    clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, nullptr, nullptr);
    LAUNCH(kernelOf("add_one", {buffer, zeros()}), count);
    // note: clEnqueueMigrateMemObjects leaves bytes 0 to 255 of it undefined here
    clEnqueueMigrateMemObjects(queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
    LAUNCH(kernelOf("sum", {buffer, zeros()}), count);
}

void readingBack() {
    Numbers numbers{};
    // note: it is created here, with 256 bytes
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    // expect uninitialized/read-back: clEnqueueReadBuffer reads back bytes 0 to 255 of a buffer, which nothing has
    // written
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
    // note: the launch of `mark`
    LAUNCH(marker(buffer), count / 2);
    READ(queue, buffer, CL_TRUE, bytes / 2, numbers.data());
    // expect uninitialized/read-back: bytes 128 to 255
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
    LAUNCH(marker(buffer, count / 2, 2), count / 4);
    // expect uninitialized/read-back: clEnqueueMapBuffer reads back 64 bytes between 132 and 255
    void* mapped = MAP(buffer, CL_MAP_READ, 0, bytes);
    UNMAP(buffer, mapped);
    FILL(queue, buffer, bytes / 2, bytes / 2, nullptr);
    READ(queue, buffer, CL_TRUE, bytes, numbers.data());
}

}  // namespace

void history() {
    sizesInOtherUnits();
    localMemory();
    shortReads();
    blankImages();
    partlyWrittenImage();
    migrations();
    readingBack();
}

}  // namespace stage
