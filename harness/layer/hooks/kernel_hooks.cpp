// Records each kernel object's arguments. The objects themselves stay the plain ones.

#include <algorithm>
#include <array>
#include <span>

#include "layer/hooks/hooks.hpp"
#include "layer/objects/kernel_record.hpp"

namespace clcheck::layer {
namespace {

/// A kernel keeps its program alive, and the program can get the handle back from it.
void addKernel(cl_kernel kernel, const KernelRecord& record) {
    programs().retain(record.programHandle);
    kernels().add(kernel, std::make_shared<KernelRecord>(record));
}

void recordKernel(cl_kernel kernel, cl_program program) {
    if (!programs().find(program)) {
        programs().add(program, std::make_shared<ProgramRecord>(Builds{}));
    }
    const cl::Kernel wrapper(kernel, true);
    addKernel(kernel, {.name = wrapper.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                       .context = wrapper.getInfo<CL_KERNEL_CONTEXT>()(),
                       .programHandle = program,
                       .program = programs().find(program),
                       .arguments = std::vector<RawArgument>(wrapper.getInfo<CL_KERNEL_NUM_ARGS>())});
}

void recordArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value,
                    RawArgument::PointerSetter setPointer = nullptr) {
    const auto record = kernels().find(kernel);
    if (record && index < record->arguments.size()) {
        RawArgument& argument = record->arguments[index];
        const auto* bytes = static_cast<const std::byte*>(value);
        argument.state = setPointer == nullptr ? RawArgument::State::Set : RawArgument::State::SharedVirtualMemory;
        argument.setPointer = setPointer;
        argument.size = size;
        argument.bytes.assign(bytes, bytes + (bytes == nullptr ? 0 : size));
    }
}

constexpr std::array<cl_kernel_exec_info, 8> sharedMemorySettings{CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                                  CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                                                  CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM,
                                                                  CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM_ARM,
                                                                  CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
                                                                  CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                                                  CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                                                  CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};

void recordExecInfo(cl_kernel kernel, cl_kernel_exec_info setting, size_t size, const void* value) {
    const auto record = kernels().find(kernel);
    if (!record || std::ranges::count(sharedMemorySettings, setting) == 0) {
        return;
    }
    // Each is a flag or a list of pointers.
    const std::span bytes(static_cast<const std::byte*>(value), value == nullptr ? 0 : size);
    if (std::ranges::any_of(bytes, [](std::byte byte) { return byte != std::byte{0}; })) {
        record->sharedMemoryGrants[setting].assign(bytes.begin(), bytes.end());
    } else {
        record->sharedMemoryGrants.erase(setting);
    }
}

void hookKernelLifetimes(Dispatch& table) {
    after<&Dispatch::clCreateKernel>(
        table, [](cl_kernel kernel, cl_program program, auto...) { recordKernel(kernel, program); });
    intercept<&Dispatch::clCreateKernelsInProgram>(
        table, [](auto next, cl_program program, cl_uint room, cl_kernel* created, cl_uint* countOut) {
            cl_uint ownCount = 0;
            cl_uint* count = countOut != nullptr ? countOut : &ownCount;
            const cl_int status = next(program, room, created, count);
            if (status == CL_SUCCESS && created != nullptr) {
                for (cl_kernel kernel : std::span(created, std::min(room, *count))) {
                    contained([&] { recordKernel(kernel, program); });
                }
            }
            return status;
        });
    after<&Dispatch::clCloneKernel>(table, [](cl_kernel clone, cl_kernel original, cl_int*) {
        if (const auto record = kernels().find(original)) {
            addKernel(clone, *record);
        }
    });
    after<&Dispatch::clRetainKernel>(table, [](cl_kernel kernel) { kernels().retain(kernel); });
    before<&Dispatch::clReleaseKernel>(table, [](cl_kernel kernel) {
        if (const auto record = kernels().release(kernel)) {
            programs().release(record->programHandle);
        }
    });
}

}  // namespace

void recordSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer, RawArgument::PointerSetter setter) {
    recordArgument(kernel, index, sizeof pointer, &pointer, setter);
}

void hookKernels(Dispatch& table) {
    hookKernelLifetimes(table);
    after<&Dispatch::clSetKernelArg>(table, [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
        recordArgument(kernel, index, size, value);
    });
    after<&Dispatch::clSetKernelArgSVMPointer>(table, [](cl_kernel kernel, cl_uint index, const void* pointer) {
        recordSharedPointer(kernel, index, pointer, clSetKernelArgSVMPointer);
    });
    after<&Dispatch::clSetKernelExecInfo>(table, [](auto... arguments) { recordExecInfo(arguments...); });
}

}  // namespace clcheck::layer
