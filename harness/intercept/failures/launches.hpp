#pragma once

#include "core/protocol/program.hpp"
#include "diagnose/refusals/diagnosis.hpp"
#include "diagnose/refusals/refused_launch.hpp"
#include "intercept/model/launch.hpp"
#include "intercept/model/objects.hpp"

namespace clcheck::host {

/// A kernel object. `signature` has no parameters when the source is unknown.
struct KernelFacts {
    Kernel kernel;
    KernelSignature signature;

    [[nodiscard]] const Parameter* parameter(std::size_t index) const;
    /// "`dst`", or "argument 2".
    [[nodiscard]] std::string parameterName(std::size_t index) const;
};

/// `object` is what the value is the handle of, if anything.
void diagnoseArgument(Diagnosis& diagnosis, const KernelFacts& facts, std::size_t index, std::size_t size,
                      const void* value, const Object* object);

struct InvalidArgument {
    Finding finding;
    bool isUnusable = false;  ///< No checked launch can be made with it.
};

/// Drivers accept wrong sizes, kinds and contexts, and some take any value for a buffer. `kernel` is being launched.
/// To a device that `sharesAllMemory` with the host, a block of another context is as good as any.
std::vector<InvalidArgument> checkAcceptedArguments(const Object& kernel, const KernelSignature& signature,
                                                    bool seesAllCreations, bool sharesAllMemory, CallSite launch);

void diagnoseLaunch(Diagnosis& diagnosis, const KernelFacts& facts, const LaunchCall& call, const KernelLimits& kernel,
                    const DeviceLimits& device);

}  // namespace clcheck::host
