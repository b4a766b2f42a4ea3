#pragma once

#include "core/protocol/program.hpp"
#include "driver/commands/launch.hpp"

namespace clcheck {

/// Says where the dimensions or sizes of a launch do not fit how the kernel uses its ids.
std::vector<Finding> checkLaunchFit(const KernelSignature& kernel, const std::vector<Argument>& arguments,
                                    const Range& range);

}  // namespace clcheck
