#include <vector>

#include "linked_list.hpp"

#define SVM_COPY(queue, blocks, to, from, size) clEnqueueSVMMemcpy(queue, blocks, to, from, size, 0, nullptr, nullptr)
#define SVM_MAP(flags, pointer, size) clEnqueueSVMMap(stage::queue, CL_TRUE, flags, pointer, size, 0, nullptr, nullptr)
#define SVM_UNMAP(pointer) clEnqueueSVMUnmap(stage::queue, pointer, 0, nullptr, nullptr)

namespace stage {
namespace {

template <typename T>
T* sharedCopyOf(const T& value, cl_svm_mem_flags flags = CL_MEM_READ_WRITE) {
    void* block = clSVMAlloc(context, flags, sizeof value, 0);
    SVM_COPY(queue, CL_TRUE, block, &value, sizeof value);
    return static_cast<T*>(block);
}

int* sharedZeros(cl_svm_mem_flags flags = CL_MEM_READ_WRITE) {
    return sharedCopyOf(Numbers{}, flags)->data();
}

cl_kernel pointing(const char* name, std::initializer_list<const void*> arguments,
                   const std::vector<void*>& reached = {}) {
    cl_kernel kernel = kernelOf(name, {});
    cl_uint index = 0;
    for (const void* pointer : arguments) {
        clSetKernelArgSVMPointer(kernel, index++, pointer);
    }
    if (!reached.empty()) {
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, reached.size() * sizeof(void*), reached.data());
    }
    return kernel;
}

int sharedValueAt(const int* place) {
    int value = 0;
    SVM_COPY(queue, CL_TRUE, &value, place, sizeof value);
    return value;
}

void storedPointers() {
    // note: the block is allocated here
    int* few = static_cast<int*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 16 * sizeof(int), 0));
    int* many = sharedZeros();
    Node* last = sharedCopyOf(Node{nullptr, few, 100});
    Node* first = sharedCopyOf(Node{last, many + 8, 200});
    const std::vector<void*> reached{few, many, last};
    LAUNCH_SINGLY(withNumber(pointing("raise_values", {first}, reached), 1), 16);
    require(sharedValueAt(few + 15) == 115 && sharedValueAt(many + 23) == 215);
    cl_kernel counter = pointing("count_values", {first, many}, reached);
    LAUNCH_SINGLY(counter, 1);
    require(sharedValueAt(many) == 300);

    LAUNCH_SINGLY(withNumber(pointing("raise_values", {first}, reached), 1), 17);
    LAUNCH_SINGLY(withNumber(pointing("raise_values", {last}, reached), 0), 2);
    clFinish(queue);
    // note: it is freed here
    clSVMFree(context, few);
    // A new block must not hide the mistake by taking the old one's address.
    sharedCopyOf(std::array<int, 16>{});
    LAUNCH_SINGLY(counter, 1);
    require(sharedValueAt(many) == 200);
    // expect api-misuse/use-after-release: clEnqueueSVMMemcpy is given a block of shared virtual memory
    SVM_COPY(queue, CL_TRUE, many, few, sizeof(int));
}

void pointersIntoBlocks() {
    int* block = sharedZeros();
    LAUNCH_SINGLY(withNumber(pointing("stamp", {block + 32}), -32), count);
    require(sharedValueAt(block) == 7 && sharedValueAt(block + 63) == 7);
    LAUNCH_SINGLY(withNumber(pointing("stamp", {block + 32}), 0), 33);
    LAUNCH_SINGLY(pointing("copy", {block, block + 32}), 32);
    LAUNCH_SINGLY(pointing("copy", {block, block + 1}), 2);
    LAUNCH_SINGLY(pointing("copy", {block, sharedZeros(CL_MEM_READ_ONLY)}), count);
}

void buffersOverBlocks() {
    int* block = sharedZeros();
    cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, block, nullptr);
    LAUNCH_SINGLY(withNumber(kernelOf("stamp", {whole}), 0), 1);
    // It has the bounds of the block.
    LAUNCH_SINGLY(withNumber(kernelOf("stamp", {subBuffer(whole, bytes / 2, bytes / 2)}), -1), 2);
    require(sharedValueAt(block) == 7 && sharedValueAt(block + 31) == 7 && sharedValueAt(block + 32) == 7);
}

void sharedMappings() {
    int* block = sharedZeros();
    cl_kernel kernel = withNumber(pointing("stamp", {block}), 0);
    SVM_MAP(CL_MAP_WRITE, block + 32, bytes / 2);
    LAUNCH_SINGLY(kernel, 32);
    // expect api-misuse/mapped-region: writes `cells` while the host has
    LAUNCH_SINGLY(kernel, count);
    SVM_UNMAP(block + 32);
    // expect api-misuse/read-map-written: CL_MAP_READ alone
    SVM_MAP(CL_MAP_READ, block, bytes);
    ++block[0];
    SVM_UNMAP(block);
    LAUNCH_SINGLY(kernel, count);
    SVM_MAP(CL_MAP_READ, block, bytes);
    SVM_UNMAP(block);
    clSVMFree(context, block);

    // expect api-misuse/failed-call: clSVMAlloc gave null: CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER
    require(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, bytes, 0) == nullptr);
    if (deviceHas(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER)) {
        int* fine = static_cast<int*>(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0));
        SVM_MAP(CL_MAP_WRITE, fine, bytes);
        LAUNCH_SINGLY(withNumber(pointing("stamp", {fine}), 0), count);
        clFinish(queue);
        require(fine[63] == 7);
        clSVMFree(context, fine);
    }
}

void sharedOrder() {
    int* block = sharedZeros();
    Numbers numbers{};
    cl_command_queue other = newQueue();
    cl_kernel kernel = withNumber(pointing("stamp", {block}), 0);
    LAUNCH_SINGLY(kernel, 32);
    SVM_COPY(other, CL_TRUE, numbers.data(), block + 32, bytes / 2);
    // expect ordering/commands: block of shared virtual memory
    SVM_COPY(other, CL_TRUE, numbers.data(), block, bytes);
    // expect host-memory/overrun: shared virtual memory of 256 bytes
    SVM_COPY(queue, CL_TRUE, block + 1, numbers.data(), bytes);
    // note: the launch of `stamp` uses it here
    LAUNCH_SINGLY(kernel, count);
    // expect host-memory/freed: clSVMFree frees a block of shared virtual memory before anything waits
    clSVMFree(context, block);
    clFinish(queue);
}

}  // namespace

void sharedMemory(const std::string& folder) {
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, nullptr);
    skipUnless(capabilities != 0);
    buildListKernels(folder);
    storedPointers();
    pointersIntoBlocks();
    buffersOverBlocks();
    sharedMappings();
    sharedOrder();
}

}  // namespace stage
