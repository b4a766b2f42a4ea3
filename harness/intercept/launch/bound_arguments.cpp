#include "intercept/launch/bound_arguments.hpp"

#include <fmt/format.h>

#include "driver/commands/memory_views.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/objects/buffer_record.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

Argument bindPointer(const void* pointer, host::PointerSetter setter, const Parameter& parameter,
                     const KernelSignature& kernel) {
    if (const auto shared = bindSharedPointer(pointer, setter, kernel)) {
        return *shared;
    }
    throw UnsupportedArgument(fmt::format("`{}` points to host memory of unknown extent", parameter.name));
}

Argument bindArgument(const host::LaunchArgument& argument, const Parameter& parameter, const KernelSignature& kernel) {
    if (!argument.value) {
        throw UnsupportedArgument(fmt::format("`{}` was not set by clSetKernelArg", parameter.name));
    }
    const host::ArgumentValue& value = *argument.value;
    if (value.setPointer != nullptr) {
        return bindPointer(value.handle(), value.setPointer, parameter, kernel);
    }
    switch (parameter.kind) {
        case ParameterKind::Value:
            return ValueArgument{value.bytes};
        case ParameterKind::Local:
            return LocalArgument{value.size};
        case ParameterKind::Buffer:
            if (argument.sharedAddress != 0) {
                return bindPointer(reinterpret_cast<const void*>(argument.sharedAddress), clSetKernelArgSVMPointer,
                                   parameter, kernel);
            }
            return BufferArgument{.buffer = cl::Buffer(value.handle<cl_mem>(), true)};
        case ParameterKind::Image:
            return ImageArgument{cl::Memory(value.handle<cl_mem>(), true)};
        case ParameterKind::Sampler:
            return SamplerArgument{cl::Sampler(value.handle<cl_sampler>(), true)};
        default:
            throw UnsupportedArgument(fmt::format("`{}` has the type {}", parameter.name, parameter.type.spelling));
    }
}

}  // namespace

std::vector<Argument> bindArguments(const host::Launch& launch, const KernelSignature& kernel) {
    if (kernel.parameters.size() != launch.arguments.size()) {
        throw UnsupportedArgument("the driver and Clang disagree on its parameters");
    }
    std::vector<Argument> arguments;
    arguments.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters) {
        arguments.push_back(bindArgument(launch.arguments[arguments.size()], parameter, kernel));
    }
    return arguments;
}

void addWrittenMaps(std::vector<Argument>& arguments, cl_device_id device, LaunchOptions& options) {
    // Arguments within one buffer get one answer.
    std::map<WrittenBytes*, cl::Buffer> maps;
    for (Argument& argument : arguments) {
        cl_mem handle = memoryOf(argument);
        const auto record = handle == nullptr ? nullptr : attachmentOf<BufferRecord>(handle);
        if (!record) {
            continue;
        }
        const auto [entry, isNew] = maps.try_emplace(record->written.get());
        if (isNew) {
            const WrittenMap map = record->written->mapForLaunch(device, options.mayBlock);
            entry->second = map.buffer;
            if (map.ready() != nullptr) {
                options.waitFor.push_back(map.ready);
            }
        }
        auto* buffer = std::get_if<BufferArgument>(&argument);
        (buffer != nullptr ? buffer->writtenMap : std::get<ImageArgument>(argument).writtenMap) = entry->second;
    }
}

bool mayReadUntrackedBytes(const std::vector<Argument>& arguments, const KernelSignature& kernel) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        cl_mem handle = memoryOf(arguments[index]);
        if (std::holds_alternative<ImageArgument>(arguments[index]) && parentOf(handle) != nullptr) {
            handle = rootOf(handle);
        }
        const auto record = handle == nullptr ? nullptr : attachmentOf<BufferRecord>(handle);
        if (kernel.parameters[index].isRead &&
            (record ? record->written->restsOnAssumption() : addressedIn(arguments[index]) != nullptr)) {
            return true;
        }
    }
    return false;
}

}  // namespace clcheck::layer
