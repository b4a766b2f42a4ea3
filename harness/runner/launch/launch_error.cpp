#include "runner/launch/launch_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "device/opencl.hpp"
#include "support/text.hpp"

namespace clcheck {
namespace {

Finding launchErrorAt(const Location& location, std::string message, std::string help = {}) {
    return findingOf(Rule::LaunchError, location, std::move(message), std::move(help));
}

std::optional<Finding> explainGroupSize(const LaunchFacts& facts) {
    const auto& [spec, launch, device] = facts;
    const Location& location = launch.signature.location;
    std::size_t groupSize = 1;
    for (std::size_t axis = 0; axis < spec.local.size(); ++axis) {
        groupSize *= spec.local[axis];
        if (spec.local[axis] > device.largestGroupSides[axis] || groupSize > device.largestGroup) {
            return launchErrorAt(
                location, fmt::format("groups of {} are too large: the device allows {}", formatShape(spec.local),
                                      counted(device.largestGroup, "work-item")));
        }
        if (spec.global[axis] % spec.local[axis] != 0) {
            return launchErrorAt(location,
                                 fmt::format("the global size {} is not a multiple of the local size {}",
                                             formatShape(spec.global), formatShape(spec.local)),
                                 "round the global size up with round_up(n, multiple), and guard the kernel's tail");
        }
    }
    return std::nullopt;
}

}  // namespace

std::string openClErrorName(int status) {
#define CLCHECK_NAMED(code) \
    { code, #code }
    static const std::map<int, const char*> names{CLCHECK_NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                  CLCHECK_NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                  CLCHECK_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                  CLCHECK_NAMED(CL_OUT_OF_RESOURCES),
                                                  CLCHECK_NAMED(CL_OUT_OF_HOST_MEMORY),
                                                  CLCHECK_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                                  CLCHECK_NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                  CLCHECK_NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                                  CLCHECK_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                                  CLCHECK_NAMED(CL_COMPILE_PROGRAM_FAILURE),
                                                  CLCHECK_NAMED(CL_LINK_PROGRAM_FAILURE),
                                                  CLCHECK_NAMED(CL_INVALID_VALUE),
                                                  CLCHECK_NAMED(CL_INVALID_COMMAND_QUEUE),
                                                  CLCHECK_NAMED(CL_INVALID_MEM_OBJECT),
                                                  CLCHECK_NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                                  CLCHECK_NAMED(CL_INVALID_IMAGE_SIZE),
                                                  CLCHECK_NAMED(CL_INVALID_SAMPLER),
                                                  CLCHECK_NAMED(CL_INVALID_KERNEL_NAME),
                                                  CLCHECK_NAMED(CL_INVALID_ARG_VALUE),
                                                  CLCHECK_NAMED(CL_INVALID_ARG_SIZE),
                                                  CLCHECK_NAMED(CL_INVALID_KERNEL_ARGS),
                                                  CLCHECK_NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                  CLCHECK_NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                                  CLCHECK_NAMED(CL_INVALID_GLOBAL_OFFSET),
                                                  CLCHECK_NAMED(CL_INVALID_OPERATION),
                                                  CLCHECK_NAMED(CL_INVALID_BUFFER_SIZE),
                                                  CLCHECK_NAMED(CL_INVALID_GLOBAL_WORK_SIZE)};
#undef CLCHECK_NAMED
    const auto found = names.find(status);
    return found == names.end() ? fmt::format("OpenCL error {}", status) : found->second;
}

std::optional<Finding> findForbiddenLaunch(const LaunchFacts& facts) {
    const KernelSignature& kernel = facts.launch.signature;
    std::uint64_t localBytes = 0;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        const auto* value = std::get_if<HostValue>(&facts.launch.bindings[index]);
        if (value != nullptr && value->element.size != parameter.type.size) {
            return launchErrorAt(parameter.location,
                                 fmt::format("`{}` cannot be set: the host passes a `{}` of {}, and the kernel takes a "
                                             "`{}` of {} (CL_INVALID_ARG_SIZE)",
                                             parameter.name, value->element.name, counted(value->element.size, "byte"),
                                             parameter.type.spelling, parameter.type.size));
        }
        const auto* local = std::get_if<LocalSpec>(&facts.launch.bindings[index]);
        localBytes += local == nullptr ? 0 : local->bytes;
        if (localBytes > facts.device.localMemory) {
            return launchErrorAt(parameter.location,
                                 fmt::format("the arguments take {} bytes of local memory, and the device has {}",
                                             grouped(localBytes), grouped(facts.device.localMemory)));
        }
    }
    Shape local = facts.spec.local;
    local.resize(3, 1);
    if (!facts.spec.local.empty() && !kernel.requiredGroupSize.empty() && local != kernel.requiredGroupSize) {
        return launchErrorAt(kernel.location, fmt::format("the kernel requires groups of {}, but the local size is {}",
                                                          formatShape(kernel.requiredGroupSize), formatShape(local)));
    }
    return std::nullopt;
}

Finding explainLaunchError(const LaunchFacts& facts, const std::string& call, int status) {
    const std::string refusal = fmt::format("{} gave {}", call, openClErrorName(status));
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE) {
        if (auto finding = explainGroupSize(facts)) {
            finding->notes.push_back({refusal});
            return *finding;
        }
    }
    return launchErrorAt(facts.launch.signature.location,
                         fmt::format("`{}` did not run: {}", facts.launch.signature.name, refusal),
                         status == CL_MISALIGNED_SUB_BUFFER_OFFSET
                             ? "a sub-buffer starts at a multiple of the device's CL_DEVICE_MEM_BASE_ADDR_ALIGN"
                             : "");
}

}  // namespace clcheck
