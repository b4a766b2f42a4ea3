#pragma once

#include "core/protocol/program.hpp"
#include "driver/commands/launch.hpp"

namespace clcheck {

/// A driver that chooses the group size may choose another for the checked kernel than for the plain one. This gives
/// the range with the plain kernel's, where that matters and the driver tells it. `plain` has its arguments set.
Range withPlainGroupSize(Range range, const cl::CommandQueue& queue, cl_kernel plain, const KernelSignature& signature);

}  // namespace clcheck
