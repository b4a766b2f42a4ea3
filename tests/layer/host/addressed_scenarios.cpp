// Shared virtual memory, and variables that outlast a launch.

#include <filesystem>
#include <iostream>
#include <thread>

#include "rig.hpp"

namespace host {
namespace {

int* sharedCounting(const Rig& rig) {
    auto* shared = static_cast<int*>(clSVMAlloc(rig.context(), CL_MEM_READ_WRITE, bytes, 0));
    clEnqueueSVMMemcpy(rig.queue(), CL_TRUE, shared, counting().data(), bytes, 0, nullptr, nullptr);
    return shared;
}

/// From a block to itself, five times, and then through a buffer that starts unwritten.
void sharedVirtualMemory(const Words& /*words*/) {
    const Rig rig;
    int* shared = sharedCounting(rig);
    const cl::Kernel inPlace = rig.addOneKernel({}, {});
    clSetKernelArgSVMPointer(inPlace(), 0, shared);
    clSetKernelArgSVMPointer(inPlace(), 1, shared);
    for (int round = 0; round < 5; ++round) {
        rig.queue.enqueueNDRangeKernel(inPlace, cl::NullRange, elements, 16);
    }
    const cl::Buffer middle = rig.uninitialised();
    const cl::Buffer dst = rig.filled();
    const cl::Kernel kernel = rig.addOneKernel({}, middle);
    clSetKernelArgSVMPointer(kernel(), 0, shared);
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16);
    rig.addOne(middle, dst);
    rig.print(dst);
    clSVMFree(rig.context(), shared);
}

/// The kernel cannot end before the host has acted, and the host acts after the launch.
void handshakeInFineMemory(const Words& /*words*/) {
    const Rig rig;
    auto* flags = static_cast<int*>(
        clSVMAlloc(rig.context(), CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 2 * sizeof(int), 0));
    flags[0] = flags[1] = 0;
    const cl::Program program(rig.context, R"(kernel void answer(volatile global int* flags) {
        atomic_xchg(flags, 1);
        while (atomic_or(flags + 1, 0) == 0) {}
        atomic_xchg(flags, 2);
    })");
    program.build();
    const cl::Kernel kernel(program, "answer");
    clSetKernelArgSVMPointer(kernel(), 0, flags);
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1);
    rig.queue.flush();
    while (__atomic_load_n(flags, __ATOMIC_SEQ_CST) == 0) {
        std::this_thread::yield();
    }
    __atomic_store_n(flags + 1, 1, __ATOMIC_SEQ_CST);
    rig.queue.finish();
    std::cout << flags[0] << '\n';
    clSVMFree(rig.context(), flags);
}

/// The heap's block is one element too short if a word says so.
void systemMemory(const Words& words) {
    const Rig rig;
    std::vector<int> values = counting(elements - words.size());
    const cl::Buffer dst = rig.filled();
    const cl::Kernel kernel = rig.addOneKernel({}, dst);
    clSetKernelArgSVMPointer(kernel(), 0, values.data());
    rig.queue.enqueueNDRangeKernel(kernel, cl::NullRange, elements, 16);
    rig.print(dst);
}

class TicketOffice {
public:
    explicit TicketOffice(const Rig& rig)
        : rig_(rig),
          program_(rig.context, contentsOf(std::filesystem::path(HOST_KERNELS).replace_filename("variables.cl"))) {
        build();
    }

    void build() const { program_.build("-cl-std=CL3.0"); }

    template <typename... Arguments>
    void launch(const char* name, std::size_t items, const Arguments&... arguments) const {
        cl::Kernel kernel(program_, name);
        [[maybe_unused]] cl_uint index = 0;
        (kernel.setArg(index++, arguments), ...);
        rig_.queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, 1);
    }

    void report(const char* name, std::size_t items) const {
        const cl::Buffer report = rig_.uninitialised(items);
        launch(name, items, report);
        rig_.print(report);
    }

private:
    const Rig& rig_;
    cl::Program program_;
};

/// Two programs from one source have a set of variables each.
void variables(const Words& /*words*/) {
    const Rig rig;
    const TicketOffice first(rig);
    const TicketOffice second(rig);
    for (int amount = 1; amount <= 3; ++amount) {
        first.launch("sell", 1, amount);
    }
    second.launch("sell", 1, 50);
    first.launch("visit", 5000);
    first.report("audit", 4);
    second.report("audit", 4);
    first.report("count_visits", 1);
}

void faultyVariables(const Words& /*words*/) {
    const Rig rig;
    const TicketOffice office(rig);
    for (int sale = 0; sale < 9; ++sale) {
        office.launch("sell", 1, 1);
    }
    office.launch("grab", 2);
    rig.queue.finish();
}

}  // namespace

Scenarios addressedScenarios() {
    return {{"svm", sharedVirtualMemory},
            {"svm-handshake", handshakeInFineMemory},
            {"svm-system", systemMemory},
            {"variables", variables},
            {"faulty-variables", faultyVariables}};
}

}  // namespace host
