#pragma once

#include "core/protocol/program.hpp"
#include "diagnose/refusals/diagnosis.hpp"

namespace clcheck {

struct LaunchCall {
    cl_uint dimensions = 1;
    const std::size_t* offset = nullptr;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
};

/// What the driver says of a kernel on one device. 0 for what it does not say.
struct KernelLimits {
    std::size_t groupSize = 0;
    Triple requiredGroup{};
    std::size_t localBytes = 0;
};

/// What is wrong with the sizes of a launch, whether a case or a program asks for it.
void diagnoseLaunchSizes(Diagnosis& diagnosis, const std::string& kernelName, const LaunchCall& call,
                         const KernelLimits& kernel, const DeviceLimits& device);

/// "40 x 18"; sides of 1 are left out after the first `dimensions`.
std::string sidesInWords(const Triple& sides, std::size_t dimensions = 1);

/// Such as "an `int`".
std::string typeInWords(const Parameter& parameter);

/// Null if a value of this size fits.
Violation* diagnoseValueSize(Diagnosis& diagnosis, const Parameter& parameter, std::size_t size);
void diagnoseLocalMemory(Diagnosis& diagnosis, const std::string& kernelName, std::size_t needed, std::size_t offered);
void diagnoseRequiredGroup(Diagnosis& diagnosis, const KernelLimits& kernel, const Triple& local, cl_uint dimensions);

}  // namespace clcheck
