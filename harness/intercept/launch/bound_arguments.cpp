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

BufferRecords recordsOf(const host::Launch& launch) {
    const Model model;
    BufferRecords records;
    records.reserve(launch.arguments.size());
    for (const host::LaunchArgument& argument : launch.arguments) {
        const bool isObject = argument.memory && argument.sharedAddress == 0;
        records.push_back(isObject ? attachmentOf<BufferRecord>(argument.value->handle()) : nullptr);
    }
    return records;
}

void addWrittenMaps(std::vector<Argument>& arguments, const BufferRecords& records, cl_device_id device,
                    LaunchOptions& options, const std::vector<bool>& isNeeded) {
    // Arguments within one buffer get one answer.
    std::map<WrittenBytes*, cl::Buffer> maps;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (!records[index] || memoryOf(arguments[index]) == nullptr || (!isNeeded.empty() && !isNeeded[index])) {
            continue;
        }
        const auto [entry, isNew] = maps.try_emplace(records[index]->written.get());
        if (isNew) {
            const WrittenMap map = records[index]->written->mapForLaunch(device);
            entry->second = map.buffer;
            if (map.ready() != nullptr) {
                options.waitFor.push_back(map.ready);
            }
        }
        setWrittenMap(arguments[index], entry->second);
    }
}

bool mayReadUntrackedBytes(const host::Launch& launch, const BufferRecords& records, const KernelSignature& kernel) {
    for (std::size_t index = 0; index < std::min(records.size(), kernel.parameters.size()); ++index) {
        const host::LaunchArgument& argument = launch.arguments[index];
        if (!kernel.parameters[index].isRead || !argument.value) {
            continue;
        }
        const bool isView = !records[index] && argument.memory && argument.memory->image;
        const auto record =
            isView ? attachmentOf<BufferRecord>(rootOf(argument.value->handle<cl_mem>())) : records[index];
        if (record ? record->written->restsOnAssumption() : argument.isAddressed()) {
            return true;
        }
    }
    return false;
}

}  // namespace clcheck::layer
