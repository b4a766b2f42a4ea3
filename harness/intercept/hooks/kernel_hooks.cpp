// Kernels and their arguments. The objects themselves stay the plain ones.

#include <cstring>
#include <sstream>

#include "intercept/failures/builds.hpp"
#include "intercept/hooks/driver_facts.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/kernel_arguments.hpp"
#include "intercept/objects/program_record.hpp"

namespace clcheck::layer {
namespace {

void followKernel(cl_kernel handle, cl_program program) {
    const cl::Kernel kernel(handle, true);
    host::Kernel details{kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                         std::vector<host::KernelArgument>(kernel.getInfo<CL_KERNEL_NUM_ARGS>())};
    const auto record = attachmentOf<ProgramRecord>(program);
    attach<KernelRecord>(handle, KernelRecord{record ? record : std::make_shared<ProgramRecord>(Builds{}),
                                              kernel.getInfo<CL_KERNEL_CONTEXT>()()});
    Model().objects().find(handle)->details = std::move(details);
}

/// pyopencl takes each unknown attribute of a program for a kernel, also `__test__` when pytest looks for tests.
bool isAskedForPythonAttribute(Call& call, const char* name) {
    const host::Stack stack = host::stackIn(call.site().location()).value_or(host::Stack{});
    return name != nullptr && *name == '_' &&
           std::ranges::count(stack, "__getattr__", &host::Frame::pythonFunction) != 0;
}

void explainKernelCreation(Diagnosis& diagnosis, cl_program handle, const char* name) {
    const auto program = detailsOf<host::Program>(handle);
    std::vector<std::string> names;
    if (program && diagnosis.status() == CL_INVALID_KERNEL_NAME) {
        std::istringstream list(cl::Program(handle, true).getInfo<CL_PROGRAM_KERNEL_NAMES>());
        for (std::string one; std::getline(list, one, ';');) {
            names.push_back(one);
        }
    }
    if (program) {
        diagnoseKernelCreation(diagnosis, *program, name, names);
    }
}

void hookKernelCreation(Dispatch& table) {
    hook<CLCHECK_ENTRY(clCreateKernel)>(table, [](Call& call, cl_program program, const char* name, auto) {
        call.onSuccess = [program](void* kernel) { followKernel(static_cast<cl_kernel>(kernel), program); };
        call.onFailure = [=, &call](Diagnosis& diagnosis, void*) {
            if (isAskedForPythonAttribute(call, name)) {
                call.markAsProbe();
            }
            name == nullptr ? void(diagnosis.add(CL_INVALID_VALUE, "the name is null"))
                            : explainKernelCreation(diagnosis, program, name);
        };
    });
    hook<CLCHECK_ENTRY(clCreateKernelsInProgram)>(
        table, [](Call& call, cl_program program, cl_uint room, cl_kernel* created, cl_uint*& countOut) {
            const auto ownCount = std::make_shared<cl_uint>();
            countOut = countOut != nullptr ? countOut : ownCount.get();
            call.onSuccess = [=, site = call.site(), keptAlive = ownCount](void*) {
                for (cl_kernel kernel : std::span(created, created == nullptr ? 0 : std::min(room, *countOut))) {
                    {
                        const Model model;
                        model.objects().create(host::ObjectType::Kernel, kernel, site, model.objects().find(program));
                    }
                    followKernel(kernel, program);
                }
            };
            call.onFailure = [=](Diagnosis& diagnosis, void*) {
                explainKernelCreation(diagnosis, program, nullptr);
                cl_uint count = 0;
                if (diagnosis.status() == CL_INVALID_VALUE &&
                    clCreateKernelsInProgram(program, 0, nullptr, &count) == CL_SUCCESS) {
                    diagnosis.add(CL_INVALID_VALUE, "there is room for {} of the program's {} kernels", room, count);
                }
            };
        });
    hook<CLCHECK_ENTRY(clCloneKernel)>(table, [](Call& call, cl_kernel original, auto) {
        if (const Model model; const auto& object = model.objects().find(original)) {
            call.setParent(object->parent ? object->parent->handle : nullptr);
        }
        call.onSuccess = [original](void* clone) {
            const Model model;
            if (const auto* kernel = model.objects().detailsOf<host::Kernel>(original)) {
                model.objects().find(clone)->details = *kernel;
                model.objects().find(clone)->attachment = attachmentOf<KernelRecord>(original);
            }
        };
    });
}

constexpr std::array<cl_kernel_exec_info, 8> sharedMemorySettings{CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                                  CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                                                  CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM,
                                                                  CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM_ARM,
                                                                  CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
                                                                  CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                                                  CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                                                  CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};

void recordExecInfo(cl_kernel handle, cl_kernel_exec_info setting, size_t size, const void* value) {
    const Model model;
    auto* kernel = model.objects().detailsOf<host::Kernel>(handle);
    if (kernel == nullptr || std::ranges::count(sharedMemorySettings, setting) == 0) {
        return;
    }
    // Each is a flag or a list of pointers.
    const std::span bytes(static_cast<const std::byte*>(value), value == nullptr ? 0 : size);
    if (std::ranges::any_of(bytes, [](std::byte byte) { return byte != std::byte{0}; })) {
        kernel->grants[setting].assign(bytes.begin(), bytes.end());
    } else {
        kernel->grants.erase(setting);
    }
}

}  // namespace

void hookKernels(Dispatch& table) {
    hookKernelCreation(table);
    hook<CLCHECK_ENTRY(clSetKernelArg)>(table, [](Call& call, auto... arguments) { setArgument(call, arguments...); });
    hook<CLCHECK_ENTRY(clSetKernelExecInfo)>(
        table, [](Call& call, auto... arguments) { call.onSuccess = [=](void*) { recordExecInfo(arguments...); }; });
}

}  // namespace clcheck::layer
