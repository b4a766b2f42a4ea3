#pragma once

#include "core/protocol/program_variables.hpp"
#include "driver/commands/addressed_memory.hpp"

namespace clcheck {

VariableHome describeVariables(const ProgramSource& source, const cl::Device& device);

/// What the host offers to a kernel's stored pointers.
struct HostOffer {
    std::function<std::vector<SharedBlock>()> blocks;
    std::function<void(cl_kernel)> grant;  ///< As for tableOfBlocks.
};

/// One set of a program's `global` and `static` variables, with their initial values at first.
///
/// OpenCL gives no way to the variables of the user's own build. So they live in a second build of its source, the
/// home, which also tells their addresses. Checked kernels are given those, and a kernel without checks is taken from
/// the home.
class ProgramState {
public:
    explicit ProgramState(VariableHome variables = {}) : home_(std::move(variables)) {}

    /// Call it before the first launch. Without a home, kernels whose variables can change run unchecked.
    void buildHome(const cl::Context& context, const cl::Device& device);

    [[nodiscard]] const VariableHome& variables() const { return home_; }
    /// Null where the kernel of the user's own build is the one to run.
    [[nodiscard]] cl::Kernel plainKernel(const std::string& kernel) const;
    /// For LaunchOptions::reachedMemory. The state must outlive the launch.
    [[nodiscard]] std::vector<AddressedMemory> memoryReachedBy(const KernelSignature& kernel,
                                                               const cl::CommandQueue& queue,
                                                               const HostOffer& host = {}) const;

private:
    [[nodiscard]] const VariableUser* residentNamed(const std::string& kernel) const;

    VariableHome home_;
    cl::Program program_;
    std::vector<cl_ulong> addresses_;  ///< Empty without a home.
};

}  // namespace clcheck
