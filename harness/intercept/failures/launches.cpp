#include "intercept/failures/launches.hpp"

#include <algorithm>

#include "core/support/text.hpp"
#include "intercept/failures/handles.hpp"
#include "intercept/rules/wording.hpp"

namespace clcheck::host {
namespace {

/// The start of the type's name in a kernel, which may go on with `depth` or `msaa`.
std::string_view kernelTypeOf(const ImageShape& image) {
    switch (image.type) {
        case CL_MEM_OBJECT_IMAGE1D:
            return "image1d";
        case CL_MEM_OBJECT_IMAGE1D_BUFFER:
            return "image1d_buffer";
        case CL_MEM_OBJECT_IMAGE1D_ARRAY:
            return "image1d_array";
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return "image2d_array";
        case CL_MEM_OBJECT_IMAGE3D:
            return "image3d";
        default:
            return "image2d";
    }
}

bool hasOtherShape(const Parameter& parameter, const Memory& memory) {
    if (parameter.kind != ParameterKind::Image || !memory.image) {
        return false;
    }
    const std::string_view type = parameter.type.spelling;
    return type.substr(0, std::min({type.find("_msaa"), type.find("_depth"), type.rfind("_t")})) !=
           kernelTypeOf(*memory.image);
}

void diagnoseHandleArgument(Diagnosis& diagnosis, const Parameter& parameter, std::size_t size, const void* value,
                            const Object* object) {
    const bool isSampler = parameter.kind == ParameterKind::Sampler;
    const bool isImage = parameter.kind == ParameterKind::Image;
    const char* type = isSampler ? "cl_sampler" : "cl_mem";
    const std::string wanted = isSampler ? "a sampler" : (isImage ? "an image" : "a buffer");
    const cl_int invalid = isSampler ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
    const std::string help = fmt::format("pass `sizeof({})` and the address of the `{}`", type, type);
    const auto* memory = object != nullptr ? std::get_if<Memory>(&object->details) : nullptr;
    if (size != sizeof(cl_mem)) {
        diagnosis
            .add(CL_INVALID_ARG_SIZE, "`{}` takes {}, whose `{}` has {} bytes, and {} were passed", parameter.name,
                 wanted, type, sizeof(cl_mem), grouped(size))
            .help = help;
    } else if (value == nullptr || *static_cast<const void* const*>(value) == nullptr) {
        diagnosis.add(value == nullptr ? CL_INVALID_ARG_VALUE : invalid, "`{}` takes {}, and null was passed",
                      parameter.name, wanted);
    } else if (object == nullptr) {
        diagnosis
            .add(invalid, "`{}` takes {}, and the value is no handle that a call has returned", parameter.name, wanted)
            .help = help;
    } else if (isSampler ? object->type != ObjectType::Sampler
                         : memory == nullptr || memory->image.has_value() != isImage) {
        diagnosis
            .add(invalid, "`{}` takes {}, and {} was passed", parameter.name, wanted,
                 withArticle(memory != nullptr ? nounOf(*memory) : nounOf(object->type)))
            .notes = {{"it is created here", object->created.location()}};
    } else if (isImage && hasOtherShape(parameter, *memory)) {
        diagnosis
            .add(invalid, "`{}` is an `{}`, and the image that was passed is for an `{}_t`", parameter.name,
                 parameter.type.spelling, kernelTypeOf(*memory->image))
            .notes = {creationNote("it", *memory)};
    } else if (isImage && ((parameter.isRead && (memory->flags & CL_MEM_WRITE_ONLY) != 0) ||
                           (parameter.isWritten && (memory->flags & CL_MEM_READ_ONLY) != 0))) {
        diagnosis
            .add(CL_INVALID_ARG_VALUE, "the kernel {} `{}`, and the image's flags forbid that",
                 (memory->flags & CL_MEM_READ_ONLY) != 0 ? "writes" : "reads", parameter.name)
            .notes = {creationNote("it", *memory)};
    }
}

void diagnoseValueArgument(Diagnosis& diagnosis, const Parameter& parameter, std::size_t size, const void* value,
                           const Object* object) {
    if (Violation* violation = diagnoseValueSize(diagnosis, parameter, size)) {
        if (object != nullptr) {
            violation->help =
                fmt::format("the value is {}; are the arguments' numbers mixed up?", withArticle(nounOf(object->type)));
        }
    } else if (value == nullptr) {
        diagnosis.add(CL_INVALID_ARG_VALUE, "`{}` is {}, and the pointer to its value is null", parameter.name,
                      typeInWords(parameter));
    }
}

/// Leaves alone what only an extension or the driver's version decides.
void diagnoseAccepted(Diagnosis& diagnosis, const Parameter& parameter, const KernelArgument& argument,
                      bool seesAllCreations) {
    const ArgumentValue& value = *argument.value;
    const void* bytes = value.bytes.empty() ? nullptr : value.bytes.data();
    const Object* object = argument.object.get();
    if (parameter.kind == ParameterKind::Other) {
        return;
    }
    if (value.setPointer != nullptr || parameter.kind == ParameterKind::Local) {
        if (parameter.kind != ParameterKind::Buffer && bytes != nullptr) {
            diagnosis.add(CL_INVALID_ARG_VALUE, "`{}` is {}, and {} was passed for it", parameter.name,
                          parameter.kind == ParameterKind::Local ? "local memory" : typeInWords(parameter),
                          value.setPointer != nullptr ? "a pointer to shared memory" : "a value");
        }
        return;
    }
    if (parameter.kind == ParameterKind::Value) {
        diagnoseValueArgument(diagnosis, parameter, value.size, bytes, object);
        return;
    }
    const auto* memory = object == nullptr ? nullptr : std::get_if<Memory>(&object->details);
    bool fits = value.size == sizeof(void*);
    if (value.handle() == nullptr) {
        fits = parameter.kind == ParameterKind::Buffer && (fits || bytes == nullptr);
    } else if (object == nullptr) {
        fits = fits && !seesAllCreations;
    } else {
        fits = fits && (parameter.kind == ParameterKind::Sampler) == (object->type == ObjectType::Sampler) &&
               (memory == nullptr || (memory->image.has_value() == (parameter.kind == ParameterKind::Image) &&
                                      !hasOtherShape(parameter, *memory)));
    }
    if (!fits) {
        diagnoseHandleArgument(diagnosis, parameter, value.size, bytes, object);
    }
}

void diagnoseArguments(Diagnosis& diagnosis, const KernelFacts& facts, const DeviceLimits& device) {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < facts.kernel.arguments.size(); ++index) {
        const KernelArgument& argument = facts.kernel.arguments[index];
        const Parameter* parameter = facts.parameter(index);
        const auto* memory = argument.object ? std::get_if<Memory>(&argument.object->details) : nullptr;
        if (!argument.value) {
            Violation& violation = diagnosis.add(CL_INVALID_KERNEL_ARGS, "{} of `{}` was never set",
                                                 facts.parameterName(index), facts.kernel.name);
            violation.help = fmt::format("call clSetKernelArg with the index {} first", index);
            if (argument.refused) {
                violation.notes = {{"the call to set it failed here", argument.refused->location()}};
            }
        } else if (memory != nullptr) {
            bytes += memory->span.size();
            if (parameter != nullptr && parameter->space == AddressSpace::Constant && device.constantBytes != 0 &&
                memory->span.size() > device.constantBytes) {
                diagnosis.add(CL_OUT_OF_RESOURCES, "`{}` is `constant` and has {}, and the device allows {}",
                              parameter->name, counted(memory->span.size(), "byte"), grouped(device.constantBytes));
            }
        }
    }
    if (diagnosis.status() == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        diagnosis.add(diagnosis.status(), "the device has no room for the {} of the kernel's arguments",
                      counted(bytes, "byte"));
    }
}

}  // namespace

const Parameter* KernelFacts::parameter(std::size_t index) const {
    const bool isKnown = signature.parameters.size() == kernel.arguments.size() && index < kernel.arguments.size();
    return isKnown ? &signature.parameters[index] : nullptr;
}

std::string KernelFacts::parameterName(std::size_t index) const {
    return parameter(index) != nullptr ? "`" + parameter(index)->name + "`" : fmt::format("argument {}", index);
}

void diagnoseArgument(Diagnosis& diagnosis, const KernelFacts& facts, std::size_t index, std::size_t size,
                      const void* value, const Object* object) {
    const Parameter* parameter = facts.parameter(index);
    if (index >= facts.kernel.arguments.size()) {
        diagnosis.add(CL_INVALID_ARG_INDEX, "the index is {}, and `{}` has {}, numbered from 0", index,
                      facts.kernel.name, counted(facts.kernel.arguments.size(), "parameter"));
    } else if (parameter == nullptr || parameter->kind == ParameterKind::Other) {
        return;
    } else if (parameter->kind == ParameterKind::Value) {
        diagnoseValueArgument(diagnosis, *parameter, size, value, object);
    } else if (parameter->kind != ParameterKind::Local) {
        diagnoseHandleArgument(diagnosis, *parameter, size, value, object);
    } else if (value != nullptr) {
        diagnosis.add(CL_INVALID_ARG_VALUE, "`{}` is local memory, and a value was passed for it", parameter->name)
            .help = "pass its size in bytes, and null";
    } else if (size == 0) {
        diagnosis.add(CL_INVALID_ARG_SIZE, "`{}` is local memory, and its size is 0", parameter->name);
    }
}

std::vector<InvalidArgument> checkAcceptedArguments(const Object& kernel, const KernelSignature& signature,
                                                    bool seesAllCreations, bool sharesAllMemory, CallSite launch) {
    std::vector<InvalidArgument> invalid;
    const auto& arguments = std::get<Kernel>(kernel.details).arguments;
    for (std::size_t index = 0; index < arguments.size() && arguments.size() == signature.parameters.size(); ++index) {
        const auto& [value, object, refused] = arguments[index];
        const Parameter& parameter = signature.parameters[index];
        if (!value) {
            continue;
        }
        Diagnosis diagnosis(CL_SUCCESS);
        diagnoseAccepted(diagnosis, parameter, arguments[index], seesAllCreations);
        const bool isUnusable = diagnosis.isExplained() && parameter.kind != ParameterKind::Value;
        if (value->setPointer != nullptr && value->number() != 0 && !object && seesAllCreations && !sharesAllMemory) {
            diagnosis
                .add(CL_INVALID_ARG_VALUE,
                     "`{}` is given a pointer into no block of shared virtual memory, and the device does not share "
                     "all of the host's memory",
                     parameter.name)
                .help = "allocate it with clSVMAlloc";
        }
        const bool isBlock = object && object->type == ObjectType::SharedVirtual;
        if (object && parameter.kind != ParameterKind::Value && !(isBlock && sharesAllMemory) &&
            object->context != nullptr && kernel.context != nullptr && object->context != kernel.context) {
            diagnosis
                .add(isBlock ? CL_INVALID_ARG_VALUE : invalidStatusOf(object->type),
                     "`{}` is given {} that belongs to another context than the kernel", parameter.name,
                     withArticle(nounOf(object->type)))
                .notes = {{"it is created here", object->created.location()},
                          {"the kernel is created here", kernel.created.location()}};
        }
        if (diagnosis.isExplained()) {
            Finding finding = diagnosis.findingIfAccepted(
                value->setPointer == nullptr ? "clSetKernelArg" : "clSetKernelArgSVMPointer", value->site.location());
            finding.notes.push_back({fmt::format("`{}` is launched here", signature.name), launch.location()});
            invalid.push_back({std::move(finding), isUnusable});
        }
    }
    return invalid;
}

void diagnoseLaunch(Diagnosis& diagnosis, const KernelFacts& facts, const LaunchCall& call, const KernelLimits& kernel,
                    const DeviceLimits& device) {
    diagnoseArguments(diagnosis, facts, device);
    diagnoseLaunchSizes(diagnosis, facts.kernel.name, call, kernel, device);
}

}  // namespace clcheck::host
