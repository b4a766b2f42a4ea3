#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "layer/model/launch_witness.hpp"
#include "layer/objects/kernel_record.hpp"

namespace clcheck::layer {

/// A launch as the program asked for it.
struct Launch {
    cl_kernel handle = nullptr;  ///< The plain kernel: the program's, or `standIn`.
    std::shared_ptr<KernelRecord> kernel;
    std::shared_ptr<KernelTwin> twin;
    cl::CommandQueue queue;
    cl_device_id device = nullptr;
    Range range;
    std::vector<cl::Event> waitFor;
    std::uint64_t number = 0;
    std::uint64_t numberInRange = 0;  ///< Among the launches of all kernels, if --capture-range names it.
    LaunchWitness witness = LaunchWitness::current();
    std::shared_ptr<const ProgramState> state;
    cl::Kernel standIn;  ///< From the build in which the program's variables live, if that is not its own.
};

struct Substitution {
    cl::Event event;                 ///< Null when nothing was enqueued, and the plain kernel has to run.
    std::vector<Finding> obstacles;  ///< Why not. Empty when the user has left the launch out.
};

/// Enqueues the twin in place of the program's kernel, and sees to it that its findings are recorded.
Substitution substitute(const Launch& launch);

}  // namespace clcheck::layer
