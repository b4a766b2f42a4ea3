#pragma once

#include "intercept/launch/launch_witness.hpp"
#include "intercept/objects/program_record.hpp"

namespace clcheck::layer {

/// A launch as the program asked for it.
struct Launch {
    cl_kernel handle = nullptr;  ///< The plain kernel: the program's, or `homeKernel`.
    KernelRecord kernel;
    host::SharedMemoryGrants grants;
    std::shared_ptr<WatchedKernel> watched;
    cl::CommandQueue queue;
    cl_device_id device = nullptr;
    Range range;
    std::vector<cl::Event> waitFor;
    bool isHeldUp = false;
    std::uint64_t number = 0;
    std::uint64_t numberInRange = 0;  ///< Among the launches of all kernels, if --capture-range names it.
    LaunchWitness witness;
    std::shared_ptr<const ProgramState> state;
    cl::Kernel homeKernel;  ///< From the build in which the program's variables live, if that is not its own.

    [[nodiscard]] const std::vector<host::LaunchArgument>& arguments() const { return witness.launch().arguments; }
};

}  // namespace clcheck::layer
