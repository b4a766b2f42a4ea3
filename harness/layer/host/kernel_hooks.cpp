// Kernels, their arguments and their launches.

#include <cstring>
#include <sstream>

#include "host/failures/builds.hpp"
#include "host/rules/lifetime_rules.hpp"
#include "layer/host/driver_facts.hpp"
#include "layer/host/observe.hpp"
#include "layer/objects/kernel_record.hpp"

namespace clcheck::layer {
namespace {

void followKernel(cl_kernel kernel) {
    if (const auto record = kernels().find(kernel)) {
        Model().objects().find(kernel)->details =
            host::Kernel{record->name, std::vector<host::KernelArgument>(record->arguments.size())};
    }
}

void explainKernelCreation(host::Diagnosis& diagnosis, cl_program handle, const char* name) {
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

void observeKernelCreation(Dispatch& table) {
    observe<CLCHECK_ENTRY(clCreateKernel)>(table, [](Call& call, cl_program program, const char* name, auto) {
        call.onSuccess = [](void* kernel) { followKernel(static_cast<cl_kernel>(kernel)); };
        call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
            name == nullptr ? void(diagnosis.add(CL_INVALID_VALUE, "the name is null"))
                            : explainKernelCreation(diagnosis, program, name);
        };
    });
    observe<CLCHECK_ENTRY(clCreateKernelsInProgram)>(
        table, [](Call& call, cl_program program, cl_uint room, cl_kernel* created, cl_uint*& countOut) {
            const auto ownCount = std::make_shared<cl_uint>();
            countOut = countOut != nullptr ? countOut : ownCount.get();
            call.onSuccess = [=, site = call.site(), keptAlive = ownCount](void*) {
                const Model model;
                for (cl_kernel kernel : std::span(created, created == nullptr ? 0 : std::min(room, *countOut))) {
                    model.objects().create(host::ObjectType::Kernel, kernel, site, model.objects().find(program));
                    followKernel(kernel);
                }
            };
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
                explainKernelCreation(diagnosis, program, nullptr);
                cl_uint count = 0;
                if (diagnosis.status() == CL_INVALID_VALUE &&
                    clCreateKernelsInProgram(program, 0, nullptr, &count) == CL_SUCCESS) {
                    diagnosis.add(CL_INVALID_VALUE, "there is room for {} of the program's {} kernels", room, count);
                }
            };
        });
    observe<CLCHECK_ENTRY(clCloneKernel)>(table, [](Call& call, cl_kernel original, auto) {
        const auto record = kernels().find(original);
        call.setParent(record ? record->programHandle : nullptr);
        call.onSuccess = [original](void* clone) {
            const Model model;
            if (const auto* kernel = model.objects().detailsOf<host::Kernel>(original)) {
                model.objects().find(clone)->details = *kernel;
            }
        };
    });
}

host::KernelArgument* argumentOf(const Model& model, cl_kernel handle, cl_uint index) {
    auto* kernel = model.objects().detailsOf<host::Kernel>(handle);
    return kernel != nullptr && index < kernel->arguments.size() ? &kernel->arguments[index] : nullptr;
}

const void* asHandle(std::size_t size, const void* value) {
    const void* handle = nullptr;
    if (size == sizeof handle && value != nullptr) {
        std::memcpy(&handle, value, sizeof handle);
    }
    return handle;
}

/// The object whose handle the value is, if any.
host::ObjectPointer objectIn(const Model& model, std::size_t size, const void* value) {
    const void* handle = asHandle(size, value);
    return handle == nullptr ? nullptr : model.objects().find(handle);
}

bool isMemoryOrSampler(const host::ObjectPointer& object) {
    return object && (object->type == host::ObjectType::Memory || object->type == host::ObjectType::Sampler);
}

/// A number or a pointer of the host's can happen to equal an old handle.
bool takesHandle(const std::optional<host::KernelFacts>& facts, std::size_t index) {
    const Parameter* parameter = facts ? facts->parameter(index) : nullptr;
    return parameter != nullptr && parameter->kind != ParameterKind::Value;
}

void setArgument(Call& call, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    call.setSubject(host::addressOf(kernel) + index);
    std::optional<host::Object> stale;
    bool isNoHandle = false;
    if (const Model model; const auto object = objectIn(model, size, value)) {
        stale = isMemoryOrSampler(object) && !object->mayBeUsed() ? std::optional(object->lifetime()) : std::nullopt;
    } else {
        isNoHandle = asHandle(size, value) != nullptr && model.objects().seesAllCreations();
    }
    const bool isNumber = stale && !takesHandle(factsOf(kernel), index);
    if (stale && !isNumber) {
        call.reportStale(*stale, useAfterRelease(*stale, call.function(), call.site()));
    }
    const auto sized = value == nullptr ? std::optional(call.site()) : std::nullopt;
    const auto noHandle = isNoHandle ? std::optional(call.site()) : std::nullopt;
    call.onSuccess = [=](void*) {
        const Model model;
        if (host::KernelArgument* argument = argumentOf(model, kernel, index)) {
            host::ObjectPointer object = isNumber ? nullptr : objectIn(model, size, value);
            *argument = {.isSet = true,
                         .bits = sized ? size : 0,
                         .object = isMemoryOrSampler(object) ? std::move(object) : nullptr,
                         .sized = sized,
                         .noHandle = noHandle};
            if (value != nullptr && size <= sizeof argument->bits) {
                std::memcpy(&argument->bits, value, size);
            }
        }
    };
    call.onFailure = [=, &call](host::Diagnosis& diagnosis, void*) {
        const auto facts = factsOf(kernel);
        const Model model;
        if (facts) {
            diagnoseArgument(diagnosis, *facts, index, size, value, objectIn(model, size, value).get());
        }
        if (host::KernelArgument* argument = argumentOf(model, kernel, index)) {
            argument->refused = call.site();
        }
    };
}

void checkArgumentLifetimes(Call& call, cl_kernel handle) {
    std::map<std::size_t, host::Object> stale;
    if (const Model model; const auto* kernel = model.objects().detailsOf<host::Kernel>(handle)) {
        for (std::size_t index = 0; index < kernel->arguments.size(); ++index) {
            if (const auto& object = kernel->arguments[index].object; object && !object->mayBeUsed()) {
                stale.emplace(index, object->lifetime());
            }
        }
    }
    const auto facts = stale.empty() ? std::nullopt : factsOf(handle);
    for (const auto& [index, object] : stale) {
        call.reportStale(object,
                         releasedArgument(object, facts->kernel.name, facts->parameterName(index), call.site()));
    }
}

void followLaunch(Call& call, cl_command_queue queue, cl_kernel kernel, const host::LaunchCall& launch) {
    checkArgumentLifetimes(call, kernel);
    host::Request& request = call.request();
    request.workItems = 1;
    request.groupSize = launch.local == nullptr ? 0 : 1;
    for (cl_uint axis = 0; launch.global != nullptr && axis < std::min(launch.dimensions, 3U); ++axis) {
        request.workItems *= launch.global[axis];
        request.groupSize *= launch.local == nullptr ? 0 : launch.local[axis];
    }
    request.kernel = request.workItems == 0 ? nullptr : kernel;
    call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
        const auto facts = factsOf(kernel);
        const host::KernelLimits kernelLimits = limitsOf(kernel, queue);
        const host::DeviceLimits deviceLimits = limitsOf(queue);
        const Model model;
        diagnoseLaunch(diagnosis, facts.value_or(host::KernelFacts{}), launch, kernelLimits, deviceLimits);
    };
}

}  // namespace

void observeKernels(Dispatch& table) {
    observeKernelCreation(table);
    observe<CLCHECK_ENTRY(clSetKernelArg)>(table,
                                           [](Call& call, auto... arguments) { setArgument(call, arguments...); });
    observe<CLCHECK_ENTRY(clSetKernelExecInfo)>(table);
    observe<CLCHECK_ENTRY(clEnqueueNDRangeKernel)>(
        table, [](Call& call, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, auto offset, auto global,
                  auto local, auto...) {
            followLaunch(call, queue, kernel, {dimensions, offset, global, local});
        });
    observe<CLCHECK_ENTRY(clEnqueueTask)>(table, [](Call& call, cl_command_queue queue, cl_kernel kernel, auto...) {
        static constexpr std::size_t one = 1;
        followLaunch(call, queue, kernel, {.global = &one, .local = &one});
    });
}

}  // namespace clcheck::layer
