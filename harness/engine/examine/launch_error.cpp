#include "engine/examine/launch_error.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "driver/devices/opencl.hpp"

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
