#include "engine/examine/launch_error.hpp"

#include <algorithm>

#include "diagnose/refusals/refused_launch.hpp"

namespace clcheck {
namespace {

KernelLimits limitsOf(const KernelSignature& kernel) {
    KernelLimits limits;
    std::ranges::copy(kernel.requiredGroupSize, limits.requiredGroup.begin());
    return limits;
}

}  // namespace

std::optional<Finding> findForbiddenLaunch(const RecordedLaunch& launch, const DeviceInfo& device) {
    const KernelSignature& kernel = launch.signature;
    Diagnosis diagnosis(CL_SUCCESS);
    const auto refusalAt = [&](const Location& place) {
        return diagnosis.firstViolation(Rule::LaunchError, "the launch", "is refused", place);
    };
    std::size_t localBytes = 0;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        if (const auto* value = std::get_if<HostValue>(&launch.bindings[index])) {
            diagnoseValueSize(diagnosis, kernel.parameters[index], value->element.size);
        } else if (const auto* local = std::get_if<LocalSpec>(&launch.bindings[index])) {
            diagnoseLocalMemory(diagnosis, kernel.name, localBytes += local->bytes, device.localMemory);
        }
        if (diagnosis.isExplained()) {
            return refusalAt(kernel.parameters[index].location);
        }
    }
    if (launch.range.local) {
        diagnoseRequiredGroup(diagnosis, limitsOf(kernel), *launch.range.local, launch.range.dimensions);
    }
    return diagnosis.isExplained() ? std::optional(refusalAt(kernel.location)) : std::nullopt;
}

Finding explainLaunchError(const RecordedLaunch& launch, const DeviceInfo& device, const std::string& call,
                           int status) {
    const Range& range = launch.range;
    Diagnosis diagnosis(status);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE) {
        diagnoseLaunchSizes(
            diagnosis, launch.signature.name,
            {range.dimensions, range.offset.data(), range.global.data(), range.local ? range.local->data() : nullptr},
            limitsOf(launch.signature), {.groupSize = device.largestGroup, .groupSides = device.largestGroupSides});
    } else if (status == CL_MISALIGNED_SUB_BUFFER_OFFSET) {
        diagnosis.add(status,
                      "a sub-buffer of `{}` does not start at a multiple of the device's CL_DEVICE_MEM_BASE_ADDR_ALIGN",
                      launch.signature.name);
    }
    return diagnosis.finding(call, launch.signature.location, Rule::LaunchError);
}

}  // namespace clcheck
