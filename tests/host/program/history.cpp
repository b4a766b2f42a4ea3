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
    // note: clEnqueueWriteBuffer writes bytes 0 to 63 of it here; 64 looks like a count of elements
    WRITE(queue, partial, CL_TRUE, count, numbers.data());
    LAUNCH(kernelOf("add_one", {partial, zeros()}), count);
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
    migrations();
    readingBack();
}

}  // namespace stage
